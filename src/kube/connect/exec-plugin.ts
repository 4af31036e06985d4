/** Runs a credential plugin as kubectl does: it sees KUBERNETES_EXEC_INFO, and can talk to the user. */
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {text as readText} from 'node:stream/consumers';
import * as v from 'valibot';
import {codeOf, messageOf, UserError} from '../../util/errors.js';
import {read, text, time} from '../../util/schema.js';
import {parseYaml} from '../../util/yaml.js';
import {pemOf} from './connection.js';
import type {ClusterEntry, ExecEntry} from './kubeconfig.js';

export interface Credential {
  readonly authorization?: string | undefined;
  readonly certificate?: Buffer | undefined;
  readonly key?: Buffer | undefined;
  readonly expiresAt: number;
}

export interface PluginTerminal {
  /** The plugin may read from standard input. */
  readonly canPrompt: boolean;
  /** Its messages may go to standard error. */
  readonly canPrint: boolean;
}

const credentialSchema = v.object({
  apiVersion: v.string(),
  status: v.object({token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: time}),
});

export async function runExecPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
  env: NodeJS.ProcessEnv,
  terminal: PluginTerminal,
): Promise<Credential> {
  const failure = (
    problem: string,
    nextStep = 'Log in again, and check that kubectl get --raw /api works.',
  ): UserError => new UserError(`The credential plugin ${exec.command} ${problem}.`, nextStep);
  const interactive = terminal.canPrompt && exec.interactiveMode !== 'Never';
  if (exec.interactiveMode === 'Always' && !interactive)
    throw failure('needs a terminal', 'Run this from a terminal, without redirecting standard input.');

  const spec = {interactive, ...(exec.provideClusterInfo ? {cluster: clusterInfo(cluster)} : {})};
  const child = spawn(exec.command, exec.args, {
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', terminal.canPrint ? 'inherit' : 'ignore'],
    env: {
      ...env,
      ...Object.fromEntries(exec.env.map(({name, value}) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({kind: 'ExecCredential', apiVersion: exec.apiVersion, spec}),
    },
  });
  const [output] = await Promise.all([readText(child.stdout), once(child, 'close')]).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw failure(`could not be started: ${messageOf(error)}`);
    throw failure(
      'was not found',
      exec.installHint?.replaceAll(/\s+/g, ' ').trim() ?? 'Install it, or correct its path in the kubeconfig.',
    );
  });
  if (child.exitCode !== 0) throw failure(`failed with ${child.signalCode ?? `exit code ${child.exitCode ?? ''}`}`);

  let reply: v.InferOutput<typeof credentialSchema>;
  try {
    reply = read(credentialSchema, parseYaml(output)[0]);
  } catch {
    // What it printed may be a secret.
    throw failure('did not print an ExecCredential');
  }
  const {token, clientCertificateData: certificate, clientKeyData: key, expirationTimestamp} = reply.status;
  if (reply.apiVersion !== exec.apiVersion)
    throw failure(`did not answer in ${exec.apiVersion}`, 'Update the plugin, or its apiVersion in the kubeconfig.');
  if (!token && !(certificate && key)) throw failure('gave neither a token nor a certificate with its key');
  return {
    authorization: token && `Bearer ${token}`,
    ...(certificate && key ? {certificate: Buffer.from(certificate), key: Buffer.from(key)} : {}),
    expiresAt: expirationTimestamp ?? Infinity,
  };
}

function clusterInfo(cluster: ClusterEntry): Record<string, unknown> {
  const authority = pemOf(
    'certificate authority',
    cluster['certificate-authority-data'],
    cluster['certificate-authority'],
  );
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] || undefined,
    'certificate-authority-data': authority?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'] || undefined,
    config: cluster.extensions.find(({name}) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}
