/** Asks every source that may name the running release. A source that is forbidden, absent or failing has no answer. */
import {releaseNamedBy} from '../../controllers/release/detect.js';
import type {Provider} from '../../controllers/release/provider.js';
import {controllerOf, providersFor} from '../../controllers/registry.js';
import {decodeInstallation, decodeServedApi} from '../../model/decode/evidence.js';
import {LABEL} from '../../model/keys.js';
import {CLUSTER_OPERATOR, CORE_GROUP, DEPLOYMENT, kindId, resourceName} from '../../model/kinds.js';
import {type Group, hasAnnotation} from '../../model/objects.js';
import type {Coverage, Installation, ServedApi} from '../../model/reading.js';
import {type Filter, MAX_SINGLE_LOOKUPS} from '../../model/reads.js';
import {uniqueBy} from '../../util/collections.js';
import {ApiError} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import type {Discovery, Resource} from '../../kube/discovery.js';
import {getOne, listAll} from '../../kube/list.js';
import {type ApiSource, permissionGap} from './source.js';

export interface ReleaseEvidence {
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  /** For the kinds that name a release. */
  readonly coverage: ReadonlyMap<string, Coverage>;
}

const DEPLOYMENTS_V1: Resource = {...DEPLOYMENT, version: 'v1'};
const OPERATORS_V1: Resource = {...CLUSTER_OPERATOR, version: 'v1'};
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

async function getIfAllowed<Item>(...request: Parameters<typeof getOne<Item>>): Promise<Item[]> {
  return (await unlessRefused(getOne(...request))) ?? [];
}

/** Needs no discovery, so it can be the first request. Undefined if refused. */
export function listControllerDeployments(client: Client): Promise<Installation[] | undefined> {
  const providers = providersFor().flatMap(({label, deployment}) => (deployment ? label : []));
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
  const installed = wanted.filter((_, index) => discovered[index]?.served.length);
  const providers = installed.filter(({deployment}) => deployment);
  const places = providers.flatMap(
    ({deployment}) => deployment?.namespaces.map((namespace) => ({namespace, name: deployment.name})) ?? [],
  );
  const readSnapshot = async (kind: (typeof INVENTORIES)[number]): Promise<Installation[]> => {
    const resource = await unlessRefused(discovery.resourceOf(kind));
    if (!resource) return [];
    const inUsualPlaces = async (): Promise<Installation[]> =>
      (await Promise.all(places.map(({namespace}) => listInstallations(client, resource, {namespace})))).flatMap(
        (found) => found ?? [],
      );
    return (await listInstallations(client, resource, {namespace: undefined})) ?? inUsualPlaces();
  };
  const unnamed = providers.filter((provider) => !deployments?.some((one) => releaseNamedBy(one, provider)));

  const [installations, crds, operators] = await Promise.all([
    Promise.all([
      ...(deployments
        ? []
        : places.map(({namespace, name}) => getIfAllowed(client, DEPLOYMENTS_V1, namespace, name, decodeInstallation))),
      ...INVENTORIES.map(readSnapshot),
    ]),
    Promise.all(unnamed.map(({type}) => getIfAllowed(client, CRD, undefined, resourceName(type), decodeServedApi))),
    Promise.all(
      installed
        .filter(({deployment}) => !deployment)
        .map(({label}) => unlessRefused(getOne(client, OPERATORS_V1, undefined, label, decodeInstallation))),
    ),
  ]);
  const unread = {
    state: 'unreadable',
    ...permissionGap('list', DEPLOYMENTS_V1, undefined),
    remedy: 'The "get" permission on the controller\'s Deployment would do.',
  } as const;
  const operatorGap = {
    state: 'unreadable',
    cause: `you may not get ${resourceName(CLUSTER_OPERATOR)}/machine-api`,
    remedy: 'Ask for the "get" permission on that object.',
  } as const;
  return {
    installations: [...(deployments ?? []), ...installations.flat(), ...operators.flatMap((found) => found ?? [])],
    servedApis: [...crds.flat(), ...discovered],
    coverage: new Map<string, Coverage>([
      [kindId(DEPLOYMENT), deployments ? {state: 'complete'} : unread],
      [kindId(CLUSTER_OPERATOR), operators.includes(undefined) ? operatorGap : {state: 'complete'}],
    ]),
  };
}

/** The controllers that run beside these groups, where a platform puts one in each namespace. */
export async function readHostedControllers(client: Client, groups: readonly Group[]): Promise<Installation[]> {
  const wanted = groups.flatMap((group) => {
    const {hosted} = controllerOf(group).provider;
    return hosted && hasAnnotation(group, hosted.annotation)
      ? [{namespace: group.namespace, name: hosted.deployment}]
      : [];
  });
  const places = uniqueBy(wanted, ({namespace}) => namespace);
  const everywhere =
    places.length > MAX_SINGLE_LOOKUPS &&
    (await listInstallations(client, DEPLOYMENTS_V1, {namespace: undefined, name: places[0]?.name}));
  if (everywhere) return everywhere;
  return (
    await Promise.all(
      places.map(({namespace, name}) => getIfAllowed(client, DEPLOYMENTS_V1, namespace, name, decodeInstallation)),
    )
  ).flat();
}

async function discoveredApi(discovery: Discovery, {type}: Provider): Promise<ServedApi> {
  const [resources = [], drainRules] = await Promise.all([
    unlessRefused(discovery.versionsOf(type)),
    discovery.versionsOf({apiGroup: CORE_GROUP, kind: 'MachineDrainRule'}),
  ]);
  const served = resources.map(({version}) => version);
  return {resource: resourceName(type), source: 'discovery', served, hasDrainRules: drainRules.length > 0};
}
