/** A kind alone says too little: two APIs have a `MachineSet`, and four a `Cluster`. */
export interface ApiKind {
  readonly apiGroup: string;
  readonly kind: string;
}

/** A kind that the plugin knows, with the names that it goes by. */
export interface ObjectType<Decoded = unknown> extends ApiKind {
  readonly plural: string;
  readonly short?: string | undefined;
  /** The API versions that can be decoded, oldest first. Without a list, any will do. */
  readonly versions?: readonly string[];
  readonly formerApiGroup?: string;
  /** Never set. It lets a look-up by this type return objects of the right shape. */
  readonly decodesTo?: Decoded;
}

export const CORE_GROUP = 'cluster.x-k8s.io';
export const CONTROL_PLANE_GROUP = 'controlplane.cluster.x-k8s.io';

/** Cluster API's own, oldest first. */
export const API_VERSIONS: readonly string[] = ['v1alpha3', 'v1alpha4', 'v1beta1', 'v1beta2'];

export function coreType<Decoded>(kind: string, short: string): ObjectType<Decoded> {
  return {apiGroup: CORE_GROUP, kind, plural: `${kind.toLowerCase()}s`, short, versions: API_VERSIONS};
}

/** For a kind that is known only from a reference. Its plural is a guess, so requests take theirs from discovery. */
export function typeReferredTo({apiGroup, kind}: ApiKind): ObjectType<never> {
  return {apiGroup, kind, plural: `${kind.toLowerCase()}s`};
}

export const CLUSTER_CLASS: ObjectType = {apiGroup: CORE_GROUP, kind: 'ClusterClass', plural: 'clusterclasses'};
export const DEPLOYMENT: ObjectType = {apiGroup: 'apps', kind: 'Deployment', plural: 'deployments'};
export const CLUSTER_OPERATOR: ObjectType = {
  apiGroup: 'config.openshift.io',
  kind: 'ClusterOperator',
  plural: 'clusteroperators',
};
export const CONFIG_MAP: ApiKind = {apiGroup: '', kind: 'ConfigMap'};
export const SECRET: ApiKind = {apiGroup: '', kind: 'Secret'};
export const NAMESPACE: ApiKind = {apiGroup: '', kind: 'Namespace'};
export const CRD: ApiKind = {apiGroup: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition'};
export const NODE: ObjectType = {apiGroup: '', kind: 'Node', plural: 'nodes', short: 'no'};

export function isSameKind(a: ApiKind | undefined, b: ApiKind): boolean {
  return a?.kind === b.kind && a.apiGroup === b.apiGroup;
}

export function splitApiVersion(apiVersion: string): {apiGroup: string; version: string} {
  const slash = apiVersion.indexOf('/');
  return {apiGroup: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1)};
}

/** `Kind.group`, as Cluster API writes it. */
export function kindId({kind, apiGroup}: ApiKind): string {
  return `${kind}.${apiGroup}`;
}

/** The name for kubectl and RBAC. Always qualified: other projects have `machines` and `clusters` too. */
export function resourceName({plural, apiGroup}: Pick<ObjectType, 'plural' | 'apiGroup'>): string {
  return apiGroup === '' ? plural : `${plural}.${apiGroup}`;
}

/** How a user would type this object as a target, such as `md/web`. */
export function targetName({
  type,
  name,
}: {
  readonly type: Pick<ObjectType, 'kind' | 'short'>;
  readonly name: string;
}): string {
  return `${type.short ?? type.kind.toLowerCase()}/${name}`;
}

/** How kubectl names this object beyond doubt, such as `clusters.provisioning.cattle.io/shop`. */
export function qualifiedName({type, name}: {readonly type: ObjectType; readonly name: string}): string {
  return `${resourceName(type)}/${name}`;
}

export function isOfClusterApi({apiGroup}: Pick<ApiKind, 'apiGroup'>): boolean {
  return `.${apiGroup}`.endsWith(`.${CORE_GROUP}`);
}

export function isTemplateKind(kind: ApiKind): boolean {
  return isOfClusterApi(kind) && kind.kind.endsWith('Template');
}
