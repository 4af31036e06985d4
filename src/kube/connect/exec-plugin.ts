/** Runs a credential plugin as kubectl does: it sees KUBERNETES_EXEC_INFO, and can talk to the user. */
import {once} from 'node:events';
import {basename, delimiter, isAbsolute, join} from 'node:path';
import type {Readable} from 'node:stream';
import {text as readText} from 'node:stream/consumers';
import * as v from 'valibot';
import which from 'which';
import {messageOf, UserError} from '../../util/errors.js';
import {read, text, time} from '../../util/schema.js';
import {parseYaml} from '../../util/yaml.js';
import type {Connection} from './connection.js';
import {authorityOf, type Credential, LOG_IN_AGAIN} from './credential.js';
import {type ClusterEntry, clusterIn, type ExecEntry} from './entries.js';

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

/** What Go writes for a time that was never set. */
const ZERO_TIME = Date.parse('0001-01-01T00:00:00Z');

/** On our own PATH, not the one that the kubeconfig gives the plugin. Like Go, never in the current folder. */
function locate(command: string, {PATH = ''}: NodeJS.ProcessEnv): string | undefined {
  const folders = PATH.replaceAll('"', '').split(delimiter).filter(isAbsolute);
  const candidates = basename(command) === command ? folders.map((folder) => join(folder, command)) : [command];
  return candidates.flatMap((path) => which.sync(path, {nothrow: true}) ?? [])[0];
}

export async function runExecPlugin(
  exec: ExecEntry,
  {config, pluginPolicy: policy}: Connection,
  env: NodeJS.ProcessEnv,
  terminal: PluginTerminal,
): Promise<Credential> {
  const failure = (problem: string, nextStep = LOG_IN_AGAIN): UserError =>
    new UserError(`The credential plugin ${exec.command} ${problem}.`, nextStep);
  const program = locate(exec.command, env);
  const isProgram = (allowed: string): boolean =>
    allowed === exec.command || (program !== undefined && locate(allowed, env) === program);
  if (policy && !policy.allowed.some(isProgram))
    throw failure(
      `is not allowed by credentialPluginPolicy in ${policy.path}`,
      'If you trust this kubeconfig, add the plugin to the allowlist there.',
    );
  if (program === undefined) {
    const hint = exec.installHint?.replaceAll(/\s+/g, ' ').trim();
    throw failure('was not found', hint ?? 'Install it and make it executable, or correct its path in the kubeconfig.');
  }
  const interactive = terminal.canPrompt && exec.interactiveMode !== 'Never';
  if (exec.interactiveMode === 'Always' && !interactive)
    throw failure('needs a terminal', 'Run this from a terminal, without redirecting standard input.');

  const spec = {interactive, ...(exec.provideClusterInfo ? {cluster: await clusterInfo(clusterIn(config))} : {})};
  const {default: spawn} = await import('cross-spawn');
  const child = spawn(program, exec.args, {
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', terminal.canPrint ? 'inherit' : 'ignore'],
    env: {
      ...env,
      ...Object.fromEntries(exec.env.map(({name, value}) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({kind: 'ExecCredential', apiVersion: exec.apiVersion, spec}),
    },
  });
  const [output] = await Promise.all([readText(child.stdout as Readable), once(child, 'close')]).catch(
    (error: unknown) => {
      throw failure(`could not be started: ${messageOf(error)}`);
    },
  );
  if (child.exitCode !== 0) throw failure(`failed with ${child.signalCode ?? `exit code ${child.exitCode ?? ''}`}`);

  let reply: v.InferOutput<typeof credentialSchema>;
  try {
    reply = read(credentialSchema, parseYaml(output)[0]);
  } catch {
    // What it printed may be a secret.
    throw failure('did not print an ExecCredential');
  }
  const {
    token,
    clientCertificateData: certificate,
    clientKeyData: key,
    expirationTimestamp: expiry = ZERO_TIME,
  } = reply.status;
  if (reply.apiVersion !== exec.apiVersion)
    throw failure(`did not answer in ${exec.apiVersion}`, 'Update the plugin, or its apiVersion in the kubeconfig.');
  if (!token && !(certificate && key)) throw failure('gave neither a token nor a certificate with its key');
  return {
    authorization: token && `Bearer ${token}`,
    ...(certificate && key ? {certificate: Buffer.from(certificate), key: Buffer.from(key)} : {}),
    expiresAt: expiry === ZERO_TIME ? Infinity : expiry,
  };
}

async function clusterInfo(cluster: ClusterEntry): Promise<Record<string, unknown>> {
  return {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': (await authorityOf(cluster))?.toString('base64'),
    'proxy-url': cluster.proxyUrl,
    'disable-compression': cluster.disableCompression || undefined,
    config: cluster.execConfig ?? null,
  };
}
