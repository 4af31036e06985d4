/** Loads and merges kubeconfig files as kubectl does. client-node's own loader can end up at another cluster. */
import {readFileSync} from 'node:fs';

import {delimiter, dirname, join, resolve, sep} from 'node:path';
import * as v from 'valibot';
import {codeOf, describeFileError, UserError} from '../../util/errors.js';
import {flag, jsonObject, list, MalformedObject, maybe, read, section, text, type Schema} from '../../util/schema.js';
import {decodeText, parseGoYaml, YamlError} from '../../util/yaml.js';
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

export type ClusterEntry = v.InferOutput<typeof clusterSchema>;
/** `file` is the kubeconfig that defines it. */
export type UserEntry = v.InferOutput<typeof userSchema> & {readonly file?: string};
export type ExecEntry = v.InferOutput<typeof execSchema>;
export type ContextEntry = v.InferOutput<typeof contextSchema>;

export interface Kubeconfig {
  readonly paths: readonly string[];
  readonly currentContext: string | undefined;
  readonly clusters: ReadonlyMap<string, ClusterEntry>;
  readonly users: ReadonlyMap<string, UserEntry>;
  readonly contexts: ReadonlyMap<string, ContextEntry>;
}

export const emptyCluster = (): ClusterEntry => read(clusterSchema, {});
export const emptyUser = (): UserEntry => read(userSchema, {});

/** The first file to set a value wins, and an entry is taken whole. */
export function loadKubeconfig(explicitPath: string | undefined, env: NodeJS.ProcessEnv): Kubeconfig {
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter).filter(Boolean) : [join(kubeFolder(env), 'config')];
  const paths = explicitPath ? [explicitPath] : listed;
  const files = paths.map((path) => ({path, folder: dirname(path), ...loadFile(path, explicitPath !== undefined)}));
  const lastFirst = files.toReversed();
  return {
    paths,
    currentContext: files.map((file) => file['current-context']).find(Boolean),
    contexts: new Map(lastFirst.flatMap(({contexts}) => contexts.map(({name, context}) => [name, context] as const))),
    clusters: new Map(
      lastFirst.flatMap(({clusters, folder}) =>
        clusters.map(({name, cluster}) => [name, anchorCluster(cluster, folder)] as const),
      ),
    ),
    users: new Map(
      lastFirst.flatMap(({users, path}) => users.map(({name, user}) => [name, anchorUser(user, path)] as const)),
    ),
  };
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
function anchor(folder: string, path: string | undefined): string | undefined {
  return path && resolve(folder, path);
}

function anchorCluster(cluster: ClusterEntry, folder: string): ClusterEntry {
  return {...cluster, 'certificate-authority': anchor(folder, cluster['certificate-authority'])};
}

function anchorUser(user: UserEntry, file: string): UserEntry {
  const [{exec}, folder] = [user, dirname(file)];
  return {
    ...user,
    file,
    tokenFile: anchor(folder, user.tokenFile),
    'client-certificate': anchor(folder, user['client-certificate']),
    'client-key': anchor(folder, user['client-key']),
    // A bare command is looked up on PATH.
    exec: exec?.command.includes(sep) ? {...exec, command: resolve(folder, exec.command)} : exec,
  };
}
