/** Asks every source that may name the running release. A source that is forbidden, absent or failing has no answer. */
import type {RawObject} from '../../decode/decoder.js';
import {CONTROLLER_NAMES, CONTROLLERS, DEPLOYMENTS, readInstallation, readServedApi} from '../../decode/evidence.js';
import {LABEL} from '../../model/keys.js';
import {API_VERSIONS, CORE_GROUP, resourceName} from '../../model/kinds.js';
import type {Controller, Gap, Installation, ServedApi} from '../../model/snapshot.js';
import {isJsonObject} from '../../util/json.js';
import {parseVersion} from '../../util/version.js';
import {ApiError} from '../api-errors.js';
import type {Client} from '../client.js';
import {pathOf, type Discovery, type Resource} from '../discovery.js';
import {listAll, reduceItem, type Filter} from '../list.js';
import {permissionGap} from './collector.js';

export interface ReleaseEvidence {
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  readonly gap: Gap | undefined;
}

const DEPLOYMENT: Resource = {...DEPLOYMENTS, version: 'v1'};
const CRD: Resource = {
  group: 'apiextensions.k8s.io',
  version: 'v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
};

const USUAL_PLACES: Readonly<Record<Controller, {readonly name: string; readonly namespaces: readonly string[]}>> = {
  core: {name: 'capi-controller-manager', namespaces: ['capi-system', 'cattle-capi-system']},
  controlPlane: {
    name: 'capi-kubeadm-control-plane-controller-manager',
    namespaces: ['capi-kubeadm-control-plane-system'],
  },
};

const INVENTORIES = [
  {group: 'clusterctl.cluster.x-k8s.io', kind: 'Provider'},
  {group: 'operator.cluster.x-k8s.io', kind: 'CoreProvider'},
  {group: 'operator.cluster.x-k8s.io', kind: 'ControlPlaneProvider'},
  {group: 'turtles-capi.cattle.io', kind: 'CAPIProvider'},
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
  return (await unlessRefused(listAll(client, resource, filter, readInstallation)))?.items;
}

async function getOne<Item>(
  client: Client,
  resource: Resource,
  namespace: string | undefined,
  name: string,
  reduce: (raw: RawObject) => Item | undefined,
): Promise<Item[]> {
  const answer = await unlessRefused(client.send({path: pathOf(resource, namespace, name)}));
  const item = isJsonObject(answer) ? reduceItem(resource, answer, reduce) : undefined;
  return item ? [item] : [];
}

/** Needs no discovery, so it can be the first request. Undefined if refused. */
export function listControllerDeployments(client: Client): Promise<Installation[] | undefined> {
  const providers = CONTROLLER_NAMES.map((controller) => CONTROLLERS[controller].provider);
  return listInstallations(client, DEPLOYMENT, {
    namespace: undefined,
    selector: `${LABEL.provider} in (${providers.join()})`,
  });
}

export async function readReleaseEvidence(
  client: Client,
  discovery: Discovery,
  deployments: readonly Installation[] | undefined,
  controllers: readonly Controller[],
): Promise<ReleaseEvidence> {
  const places = controllers.flatMap((controller) =>
    USUAL_PLACES[controller].namespaces.map((namespace) => ({namespace, name: USUAL_PLACES[controller].name})),
  );
  const readInventory = async (kind: (typeof INVENTORIES)[number]): Promise<Installation[]> => {
    const resource = await discovery.resourceOf(kind);
    if (!resource) return [];
    const inUsualPlaces = async (): Promise<Installation[]> =>
      (await Promise.all(places.map(({namespace}) => listInstallations(client, resource, {namespace})))).flatMap(
        (found) => found ?? [],
      );
    return (await listInstallations(client, resource, {namespace: undefined})) ?? inUsualPlaces();
  };
  const unnamed = controllers.filter(
    (controller) => !deployments?.some((one) => one.controller === controller && parseVersion(one.version ?? '')),
  );

  const [installations, crds, discovered] = await Promise.all([
    Promise.all([
      ...(deployments
        ? []
        : places.map(({namespace, name}) => getOne(client, DEPLOYMENT, namespace, name, readInstallation))),
      ...INVENTORIES.map(readInventory),
    ]),
    Promise.all(
      unnamed.map((controller) =>
        getOne(client, CRD, undefined, resourceName(CONTROLLERS[controller].kind), readServedApi),
      ),
    ),
    Promise.all(controllers.map((controller) => discoveredApi(discovery, controller))),
  ]);
  return {
    installations: [...(deployments ?? []), ...installations.flat()],
    servedApis: [...crds.flat(), ...discovered],
    gap: deployments
      ? undefined
      : {
          ...permissionGap('list', DEPLOYMENT, undefined),
          remedy: 'The "get" permission on the controller\'s Deployment would do.',
        },
  };
}

async function discoveredApi(discovery: Discovery, controller: Controller): Promise<ServedApi> {
  const [resources, drainRules] = await Promise.all([
    discovery.versionsOf(CONTROLLERS[controller].kind),
    discovery.versionsOf({group: CORE_GROUP, kind: 'MachineDrainRule'}),
  ]);
  const served = API_VERSIONS.filter((known) => resources.some(({version}) => version === known));
  return {controller, source: 'discovery', served, hasDrainRules: drainRules.length > 0};
}
