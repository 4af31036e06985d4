/** Loads and merges kubeconfig files as kubectl does. client-node's own loader can end up at another cluster. */
import {readFileSync} from 'node:fs';
import {delimiter, dirname, join, resolve, sep} from 'node:path';
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import * as v from 'valibot';
import {uniqueBy} from '../../util/collections.js';
import {codeOf, describeFileError, UserError} from '../../util/errors.js';
import {flag, jsonObject, list, MalformedObject, maybe, read, type Schema, section, text} from '../../util/schema.js';
import {decodeText, parseGoYaml, YamlError} from '../../util/yaml.js';
import type {ClusterEntry, UserEntry} from './entries.js';
import {kubeFolder} from './surroundings.js';

const clusterSchema = section({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  'disable-compression': flag,
  extensions: list(v.object({name: text, extension: v.optional(v.unknown())})),
});

const execSchema = v.object({
  apiVersion: v.string(),
  command: v.string(),
  args: list(v.string()),
  env: list(v.object({name: v.string(), value: v.nullish(v.string(), '')})),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: text,
});

const userSchema = section({
  token: text,
  tokenFile: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': list(v.string()),
  'as-user-extra': v.nullish(v.record(v.string(), list(v.string())), {}),
  exec: maybe(execSchema),
  'auth-provider': maybe(v.object({name: v.string(), config: jsonObject})),
});

const contextSchema = section({cluster: text, user: text, namespace: text});
const name = v.nullish(v.string(), '');

function named<Entry extends {name: string}>(entry: Schema<Entry>): Schema<Entry[]> {
  const hasDistinctNames = (entries: Entry[]): boolean =>
    new Set(entries.map((one) => one.name)).size === entries.length;
  return v.pipe(list(entry), v.check(hasDistinctNames, 'list, as two of its entries have the same name'));
}

const fileSchema = section({
  'current-context': text,
  clusters: named(v.object({name, cluster: clusterSchema})),
  users: named(v.object({name, user: userSchema})),
  contexts: named(v.object({name, context: contextSchema})),
});

/** The first file to set a value wins, and an entry is taken whole. */
export function loadKubeconfig(
  explicitPath: string | undefined,
  env: NodeJS.ProcessEnv,
): {config: KubeConfig; paths: readonly string[]} {
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter).filter(Boolean) : [join(kubeFolder(env), 'config')];
  const paths = explicitPath ? [explicitPath] : listed;
  const files = paths.map((path) => ({path, ...loadFile(path, explicitPath !== undefined)}));
  const firstOfEach = <Entry extends {name: string}>(entries: Entry[]): Entry[] => uniqueBy(entries, ({name}) => name);
  const config = new KubeConfig();
  config.loadFromOptions({
    currentContext: files.map((file) => file['current-context']).find(Boolean),
    contexts: firstOfEach(files.flatMap(({contexts}) => contexts.map(({name, context}) => ({name, ...context})))),
    clusters: firstOfEach(
      files.flatMap(({clusters, path}) => clusters.map(({name, cluster}) => toCluster(name, cluster, path))),
    ),
    users: firstOfEach(files.flatMap(({users, path}) => users.map(({name, user}) => toUser(name, user, path)))),
  });
  return {config, paths};
}

function loadFile(path: string, mustExist: boolean): v.InferOutput<typeof fileSchema> {
  try {
    const [document] = parseGoYaml(decodeText(readFileSync(path)));
    return read(fileSchema, document);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && !mustExist) return read(fileSchema, {});
    const isContent = error instanceof YamlError || error instanceof MalformedObject;
    throw new UserError(
      `Cannot read the kubeconfig ${path}: ${describeFileError(error)}.`,
      isContent
        ? 'Correct the file; kubectl config view shows whether kubectl accepts it.'
        : 'Check --kubeconfig and KUBECONFIG.',
    );
  }
}

/** Relative paths are relative to the file that holds them. */
function anchor(file: string, path: string | undefined): string | undefined {
  return path && resolve(dirname(file), path);
}

function toCluster(name: string, fields: v.InferOutput<typeof clusterSchema>, file: string): ClusterEntry {
  return {
    name,
    server: fields.server ?? '',
    caData: fields['certificate-authority-data'],
    caFile: anchor(file, fields['certificate-authority']),
    skipTLSVerify: fields['insecure-skip-tls-verify'],
    tlsServerName: fields['tls-server-name'],
    proxyUrl: fields['proxy-url'],
    disableCompression: fields['disable-compression'],
    execConfig: fields.extensions.find((one) => one.name === 'client.authentication.k8s.io/exec')?.extension,
  };
}

function toUser(name: string, fields: v.InferOutput<typeof userSchema>, file: string): UserEntry {
  const {token, username, password, exec} = fields;
  return {
    name,
    file,
    token,
    username,
    password,
    tokenFile: anchor(file, fields.tokenFile),
    certData: fields['client-certificate-data'],
    certFile: anchor(file, fields['client-certificate']),
    keyData: fields['client-key-data'],
    keyFile: anchor(file, fields['client-key']),
    // A bare command is looked up on PATH.
    exec: exec?.command.includes(sep) ? {...exec, command: resolve(dirname(file), exec.command)} : exec,
    authProvider: fields['auth-provider'],
    impersonateUser: fields.as,
    impersonateUid: fields['as-uid'],
    impersonateGroups: fields['as-groups'],
    impersonateExtra: fields['as-user-extra'],
  };
}
