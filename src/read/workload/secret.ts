/** Whoever can write a Cluster's kubeconfig Secret must gain nothing by it: no command is run, and no local file is read. */

import * as v from 'valibot';
import {NAME_THE_WORKLOAD} from '../../drain/forecaster.js';
import {hasStatus} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import type {Connection} from '../../kube/connect/connection.js';
import {configOf, NO_CLUSTER, NO_USER} from '../../kube/connect/entries.js';
import type {Resource} from '../../kube/discovery.js';
import {getOne} from '../../kube/list.js';
import type {Group, Machine} from '../../model/objects.js';
import {UserError} from '../../util/errors.js';
import {type JsonObject, type StringMap, valueAt} from '../../util/json.js';
import {jsonObject, list, MalformedObject, read, section, text} from '../../util/schema.js';
import {parseGoYaml, YamlError} from '../../util/yaml.js';

const SECRETS: Resource = {apiGroup: '', version: 'v1', kind: 'Secret', plural: 'secrets'};

const ACCEPTED = {
  cluster: ['server', 'tls-server-name', 'certificate-authority-data'],
  user: ['token', 'client-certificate-data', 'client-key-data'],
};
/** Only these are named in a message. Any other key could itself be a secret. */
const WELL_KNOWN = [
  'exec',
  'auth-provider',
  'tokenFile',
  'client-key',
  'client-certificate',
  'certificate-authority',
  'proxy-url',
  'insecure-skip-tls-verify',
  'username',
  'password',
  'as',
];

const configSchema = v.object({
  'current-context': text,
  contexts: list(v.object({name: text, context: section({cluster: text, user: text})})),
  clusters: list(v.object({name: text, cluster: jsonObject})),
  users: list(v.object({name: text, user: jsonObject})),
});

export function describeSecret({namespace, clusterName}: Group | Machine): string {
  return `the Secret ${namespace}/${clusterName}-kubeconfig`;
}

export async function connectionInSecret(client: Client, member: Group | Machine): Promise<Connection> {
  const description = describeSecret(member);
  const unusable = (problem: string): UserError => new UserError(`${description} ${problem}`, NAME_THE_WORKLOAD);
  const [value] = await getOne(
    client,
    SECRETS,
    member.namespace,
    `${member.clusterName}-kubeconfig`,
    (raw) => valueAt(raw, 'data', 'value') ?? '',
  ).catch((error: unknown) => {
    throw hasStatus(error, 403) ? unusable('is one that you may not get') : error;
  });
  if (typeof value !== 'string') throw unusable('does not exist, or has no kubeconfig');
  const {cluster, user} = currentEntries(value) ?? {};
  if (!cluster || !user) throw unusable('does not hold a kubeconfig with a current context');

  const accepted = (entry: JsonObject, keys: readonly string[]): StringMap => {
    const present = Object.entries(entry).filter(
      ([, setting]) => setting !== null && setting !== false && setting !== '',
    );
    const [refused] = present.find(([key, setting]) => !keys.includes(key) || typeof setting !== 'string') ?? [];
    if (refused === undefined) return Object.fromEntries(present) as StringMap;
    throw unusable(
      `was not used, because it sets ${WELL_KNOWN.includes(refused) ? refused : 'a field that is not needed'}, and only a server with inline credentials is trusted`,
    );
  };
  const [clusterFields, userFields] = [accepted(cluster, ACCEPTED.cluster), accepted(user, ACCEPTED.user)];
  const server = URL.canParse(clusterFields.server ?? '') ? new URL(clusterFields.server ?? '') : undefined;
  if (server?.protocol !== 'https:' || server.username || server.password || server.search)
    throw unusable('was not used, because its server is not a plain https address');
  return {
    config: configOf(
      {
        ...NO_CLUSTER,
        server: server.href,
        tlsServerName: clusterFields['tls-server-name'],
        caData: clusterFields['certificate-authority-data'],
      },
      {
        ...NO_USER,
        token: userFields.token,
        certData: userFields['client-certificate-data'],
        keyData: userFields['client-key-data'],
      },
    ),
    namespace: 'default',
    server,
    pluginPolicy: undefined,
    description,
    repeatableFlags: [],
  };
}

function currentEntries(base64: string): {cluster: JsonObject | undefined; user: JsonObject | undefined} | undefined {
  try {
    const config = read(configSchema, parseGoYaml(Buffer.from(base64, 'base64').toString())[0]);
    const context = config.contexts.find(({name}) => name === config['current-context'])?.context;
    return (
      context && {
        cluster: config.clusters.find(({name}) => name === context.cluster)?.cluster,
        user: config.users.find(({name}) => name === context.user)?.user,
      }
    );
  } catch (error) {
    // A parser's message could quote it.
    if (error instanceof YamlError || error instanceof MalformedObject) return undefined;
    throw error;
  }
}
