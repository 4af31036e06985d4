/** Cluster API's objects, reduced to what decides a scale-down and the same for every API version. Times are epoch ms. */
import type {JsonObject, StringMap} from '../util/json.js';
import {byName} from '../util/order.js';
import type {Condition, ConditionType} from './conditions.js';
import type {ApiVersion} from './kinds.js';

/** A count, or a percentage such as `25%`. */
export type IntOrPercent = number | string;

export const POLICIES = ['Random', 'Newest', 'Oldest'] as const;
export type Policy = (typeof POLICIES)[number];

export interface Reference {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
}

export interface OwnerReference extends Reference {
  readonly uid: string;
  readonly isController: boolean;
}

export interface Identity {
  readonly namespace: string;
  readonly name: string;
}

export interface Metadata extends Identity {
  readonly uid: string;
  readonly resourceVersion: string | undefined;
  readonly createdAt: number | undefined;
  readonly deletedAt: number | undefined;
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly owners: readonly OwnerReference[];
}

interface CapiObject extends Metadata {
  readonly apiVersion: ApiVersion;
}

/** From v1.9 objects carry two lists that can disagree. The release decides which one counts. */
export type ConditionStyle = 'oldStyle' | 'newStyle';
export type ByStyle<Value> = Readonly<Record<ConditionStyle, Value>>;

/** An entry of `managedFields` that owns a field. */
export interface FieldWriter {
  readonly manager: string;
  readonly time: number | undefined;
}

export interface Machine extends CapiObject {
  readonly kind: 'Machine';
  readonly clusterName: string;
  readonly version: string | undefined;
  readonly failureDomain: string | undefined;
  readonly node: string | undefined;
  readonly providerID: string | undefined;
  readonly addresses: readonly string[];
  readonly phase: string | undefined;
  readonly hasFailure: boolean;
  readonly conditions: ByStyle<readonly Condition[]>;
  readonly certificatesExpireAt: number | undefined;
  readonly infrastructureRef: Reference | undefined;
  readonly configRef: Reference | undefined;
  /** The API version that the server converted this object down from. */
  readonly convertedFrom: ApiVersion | undefined;
  /** False spares the search for marks and look-alikes. */
  readonly hasMarkLikeKey: boolean;
  /** Who wrote the mark and its look-alikes, by key. */
  readonly markWriters: Readonly<Record<'annotations' | 'labels', Readonly<Record<string, FieldWriter>>>>;
}

export interface Selector {
  readonly labels: StringMap;
  /** An expression other than `In` with one value. The MachineSet controller fails on those. */
  readonly hasUnsupportedExpression: boolean;
}

export interface TemplateMetadata {
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

interface Scalable extends CapiObject {
  readonly clusterName: string;
  readonly replicas: number;
  readonly statusReplicas: number;
  readonly hasObservedSpec: boolean;
  /** The controller's own report that it is paused, which stands in for a Cluster that could not be read. */
  readonly reportsPaused: boolean;
  readonly templateMetadata: TemplateMetadata;
  /** The field managers of `spec.replicas`; undefined when the object came without `managedFields`. */
  readonly replicaManagers: readonly string[] | undefined;
  readonly version: string | undefined;
}

interface Templated extends Scalable {
  readonly selector: Selector;
  /** The Machine template's `spec`, with its two references reduced to group, kind, name and namespace. */
  readonly templateSpec: JsonObject;
  readonly order: string | undefined;
}

export interface MachineSet extends Templated {
  readonly kind: 'MachineSet';
  readonly availableReplicas: ByStyle<number>;
}

export interface MachineDeployment extends Templated {
  readonly kind: 'MachineDeployment';
  readonly strategy: 'RollingUpdate' | 'OnDelete';
  readonly maxSurge: IntOrPercent;
  readonly maxUnavailable: IntOrPercent;
  readonly maxRemediationsInFlight: IntOrPercent | undefined;
  /** `spec.paused`, which stops rollouts but not scaling. */
  readonly isRolloutPaused: boolean;
  readonly rolloutAfter: number | undefined;
}

export interface MachinePool extends Scalable {
  readonly kind: 'MachinePool';
  readonly infrastructureKind: string | undefined;
}

export interface KubeadmControlPlane extends Scalable {
  readonly kind: 'KubeadmControlPlane';
  readonly infrastructureTemplate: Reference | undefined;
  readonly kubeadmConfig: JsonObject;
  readonly hasExternalEtcd: boolean;
  readonly maxSurge: number;
  readonly rolloutAfter: number | undefined;
  readonly certificateWindowDays: number | undefined;
  readonly runningVersion: string | undefined;
  readonly upToDateReplicas: number | undefined;
}

export interface TopologyEntry {
  readonly name: string;
  readonly replicas: number | undefined;
  readonly replicaManagers: readonly string[] | undefined;
}

export interface Topology {
  readonly version: string | undefined;
  readonly controlPlane: TopologyEntry;
  readonly machineDeployments: readonly TopologyEntry[];
  readonly machinePools: readonly TopologyEntry[];
}

export interface Cluster extends CapiObject {
  readonly kind: 'Cluster';
  readonly isPaused: boolean;
  readonly controlPlaneRef: Reference | undefined;
  readonly controlPlaneDomains: readonly string[];
  readonly hasInfrastructure: boolean;
  readonly hasEndpoint: boolean;
  readonly topology: Topology | undefined;
}

export interface KubeadmConfig extends CapiObject {
  readonly kind: 'KubeadmConfig';
  readonly spec: JsonObject;
}

/** A provider's own object for one Machine. Only its metadata matters. */
export interface InfrastructureMachine extends Identity, TemplateMetadata {
  readonly groupKind: string;
}

export type GroupObject = MachineDeployment | MachineSet | MachinePool | KubeadmControlPlane;
export type AnyObject = GroupObject | Cluster | Machine | KubeadmConfig;
export type ObjectOfKind<Kind extends AnyObject['kind']> = Extract<AnyObject, {kind: Kind}>;

export function isDeleting(object: Pick<Metadata, 'deletedAt'>): boolean {
  return object.deletedAt !== undefined;
}

export function controllingReference(object: Metadata): OwnerReference | undefined {
  return object.owners.find((owner) => owner.isController);
}

export function hasAnnotation(object: TemplateMetadata, key: string): boolean {
  return Object.hasOwn(object.annotations, key);
}

export function hasLabel(object: TemplateMetadata, key: string): boolean {
  return Object.hasOwn(object.labels, key);
}

export function conditionOf(machine: Machine, style: ConditionStyle, type: ConditionType): Condition | undefined {
  return machine.conditions[style].find((condition) => condition.type === type);
}

/** The `UpToDate` condition, where it is settled and reflects the control plane's latest spec. */
export function upToDateReport(controlPlane: KubeadmControlPlane, machine: Machine): Condition | undefined {
  const report = conditionOf(machine, 'newStyle', 'UpToDate');
  return controlPlane.hasObservedSpec && (report?.status === 'True' || report?.status === 'False') ? report : undefined;
}

export function oldestFirst(a: Metadata, b: Metadata): number {
  return (a.createdAt ?? 0) - (b.createdAt ?? 0) || byName(a, b);
}
