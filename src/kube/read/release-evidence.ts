/** Asks every source that may name the running release. A source that is forbidden, absent or failing has no answer. */
import {releaseNamedBy} from '../../controllers/common/release/detect.js';
import type {Provider} from '../../controllers/common/release/provider.js';
import {providersFor} from '../../controllers/registry.js';
import type {RawObject} from '../../decode/decoder.js';
import {decodeInstallation, decodeServedApi} from '../../decode/evidence.js';
import {LABEL} from '../../model/keys.js';
import {CORE_GROUP, DEPLOYMENT, resourceName} from '../../model/kinds.js';
import type {Filter} from '../../model/reads.js';
import type {Coverage, Installation, ServedApi} from '../../model/snapshot.js';
import {isJsonObject} from '../../util/json.js';
import {ApiError} from '../api-errors.js';
import type {Client} from '../client.js';
import {pathOf, type Discovery, type Resource} from '../discovery.js';
import {listAll, reduceItem} from '../list.js';
import {permissionGap, type ApiSource} from './source.js';

export interface ReleaseEvidence {
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  readonly deployments: Coverage;
}

const DEPLOYMENTS_V1: Resource = {...DEPLOYMENT, version: 'v1'};
const CRD: Resource = {
  apiGroup: 'apiextensions.k8s.io',
  version: 'v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
};

const INVENTORIES = [
  {apiGroup: 'clusterctl.cluster.x-k8s.io', kind: 'Provider'},
  {apiGroup: 'operator.cluster.x-k8s.io', kind: 'CoreProvider'},
  {apiGroup: 'operator.cluster.x-k8s.io', kind: 'ControlPlaneProvider'},
  {apiGroup: 'turtles-capi.cattle.io', kind: 'CAPIProvider'},
];

async function unlessRefused<Answer>(request: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ApiError && error.status !== 401) return undefined;
    throw error;
  }
}

async function listInstallations(
  client: Client,
  resource: Resource,
  filter: Filter,
): Promise<Installation[] | undefined> {
  return (await unlessRefused(listAll(client, resource, filter, decodeInstallation)))?.items;
}

async function getOne<Item>(
  client: Client,
  resource: Resource,
  namespace: string | undefined,
  name: string,
  reduce: (raw: RawObject) => Item | undefined,
): Promise<Item[]> {
  const answer = await unlessRefused(client.send({path: pathOf(resource, namespace, name)}));
  const item = isJsonObject(answer) ? reduceItem(client, resource, answer, reduce) : undefined;
  return item ? [item] : [];
}

/** Needs no discovery, so it can be the first request. Undefined if refused. */
export function listControllerDeployments(client: Client): Promise<Installation[] | undefined> {
  const providers = providersFor().map(({label}) => label);
  return listInstallations(client, DEPLOYMENTS_V1, {
    namespace: undefined,
    selector: `${LABEL.provider} in (${providers.join()})`,
  });
}

export async function readReleaseEvidence(
  {client, discovery}: ApiSource,
  deployments: readonly Installation[] | undefined,
  wanted: readonly Provider[],
): Promise<ReleaseEvidence> {
  const discovered = await Promise.all(wanted.map((provider) => discoveredApi(discovery, provider)));
  const providers = wanted.filter((_, index) => discovered[index]?.served.length);
  const places = providers.flatMap(({deployment: {name, namespaces}}) =>
    namespaces.map((namespace) => ({namespace, name})),
  );
  const readInventory = async (kind: (typeof INVENTORIES)[number]): Promise<Installation[]> => {
    const resource = await unlessRefused(discovery.resourceOf(kind));
    if (!resource) return [];
    const inUsualPlaces = async (): Promise<Installation[]> =>
      (await Promise.all(places.map(({namespace}) => listInstallations(client, resource, {namespace})))).flatMap(
        (found) => found ?? [],
      );
    return (await listInstallations(client, resource, {namespace: undefined})) ?? inUsualPlaces();
  };
  const unnamed = providers.filter((provider) => !deployments?.some((one) => releaseNamedBy(one, provider)));

  const [installations, crds] = await Promise.all([
    Promise.all([
      ...(deployments
        ? []
        : places.map(({namespace, name}) => getOne(client, DEPLOYMENTS_V1, namespace, name, decodeInstallation))),
      ...INVENTORIES.map(readInventory),
    ]),
    Promise.all(unnamed.map(({type}) => getOne(client, CRD, undefined, resourceName(type), decodeServedApi))),
  ]);
  return {
    installations: [...(deployments ?? []), ...installations.flat()],
    servedApis: [...crds.flat(), ...discovered],
    deployments: deployments
      ? {state: 'complete'}
      : {
          state: 'unreadable',
          ...permissionGap('list', DEPLOYMENTS_V1, undefined),
          remedy: 'The "get" permission on the controller\'s Deployment would do.',
        },
  };
}

async function discoveredApi(discovery: Discovery, {type}: Provider): Promise<ServedApi> {
  const [resources = [], drainRules] = await Promise.all([
    unlessRefused(discovery.versionsOf(type)),
    discovery.versionsOf({apiGroup: CORE_GROUP, kind: 'MachineDrainRule'}),
  ]);
  const served = resources.map(({version}) => version);
  return {resource: resourceName(type), source: 'discovery', served, hasDrainRules: drainRules.length > 0};
}
