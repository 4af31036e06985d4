export interface KindInfo {
  readonly kind: string;
  readonly group: string;
  readonly plural: string;
  readonly short?: string;
}

export const CORE_GROUP = 'cluster.x-k8s.io';
export const CONTROL_PLANE_GROUP = 'controlplane.cluster.x-k8s.io';
/** Where MachinePools lived in v0.3. */
export const EXPERIMENTAL_GROUP = 'exp.cluster.x-k8s.io';

/** Oldest first. */
export const API_VERSIONS = ['v1alpha3', 'v1alpha4', 'v1beta1', 'v1beta2'] as const;
export type ApiVersion = (typeof API_VERSIONS)[number];

export const KINDS = {
  Cluster: {kind: 'Cluster', group: CORE_GROUP, plural: 'clusters', short: 'cl'},
  Machine: {kind: 'Machine', group: CORE_GROUP, plural: 'machines', short: 'ma'},
  MachineSet: {kind: 'MachineSet', group: CORE_GROUP, plural: 'machinesets', short: 'ms'},
  MachineDeployment: {kind: 'MachineDeployment', group: CORE_GROUP, plural: 'machinedeployments', short: 'md'},
  MachinePool: {kind: 'MachinePool', group: CORE_GROUP, plural: 'machinepools', short: 'mp'},
  KubeadmControlPlane: {
    kind: 'KubeadmControlPlane',
    group: CONTROL_PLANE_GROUP,
    plural: 'kubeadmcontrolplanes',
    short: 'kcp',
  },
  KubeadmConfig: {kind: 'KubeadmConfig', group: 'bootstrap.cluster.x-k8s.io', plural: 'kubeadmconfigs'},
} as const satisfies Record<string, KindInfo>;

export type Kind = keyof typeof KINDS;

export const GROUP_KINDS = ['KubeadmControlPlane', 'MachineDeployment', 'MachineSet', 'MachinePool'] as const;
export type GroupKind = (typeof GROUP_KINDS)[number];

export function isKind(kind: string): kind is Kind {
  return Object.hasOwn(KINDS, kind);
}

export function splitApiVersion(apiVersion: string): {group: string; version: string} {
  const slash = apiVersion.indexOf('/');
  return {group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1)};
}

/** `Kind.group`, as Cluster API writes it. */
export function groupKindOf({kind, group}: {readonly kind: string; readonly group: string}): string {
  return `${kind}.${group}`;
}

/** The name for kubectl and RBAC. Always qualified: other projects have `machines` and `clusters` too. */
export function resourceName({plural, group}: Pick<KindInfo, 'plural' | 'group'>): string {
  return `${plural}.${group}`;
}

/** How a user would type this object as a target, such as `md/web`. */
export function targetName({kind, name}: {readonly kind: string; readonly name: string}): string {
  const info: KindInfo | undefined = isKind(kind) ? KINDS[kind] : undefined;
  return `${info?.short ?? kind.toLowerCase()}/${name}`;
}
