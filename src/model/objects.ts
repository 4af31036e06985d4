/** The objects that every controller deals with, reduced to what decides a scale-down. Times are epoch ms. */
import {byName} from '../util/collections.js';
import type {StringMap} from '../util/json.js';
import {type ApiKind, coreType, type ObjectType} from './kinds.js';

export const POLICIES = ['Random', 'Newest', 'Oldest'] as const;
export type Policy = (typeof POLICIES)[number];

export interface Reference extends ApiKind {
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
  /** It rises with each change of the spec. It is not kept for Machines. */
  readonly generation?: number | undefined;
  readonly createdAt: number | undefined;
  readonly deletedAt: number | undefined;
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly owners: readonly OwnerReference[];
}

export interface ApiObject extends Metadata {
  readonly type: ObjectType;
  /** Without the API group, such as `v1beta2`. */
  readonly apiVersion: string;
  /** For a provider's object: the Secrets beside it that hold its credentials. */
  readonly secrets?: readonly string[];
  /** A control plane that reports having no Machines. */
  readonly isHostedControlPlane?: boolean;
  /** The Kubernetes version that is asked for, and the one that its status reports. */
  readonly version?: string | undefined;
  readonly runningVersion?: string | undefined;
}

/** An entry of `managedFields` that owns a field. */
export interface FieldWriter {
  readonly manager: string;
  readonly time: number | undefined;
}

export interface FieldManager {
  readonly name: string;
  /** It uses server-side apply. */
  readonly applies: boolean;
}

/** What an object shows of who sets one of its counts. */
export interface Provenance {
  /** The managers of that field, and of any field of the object. Both are empty if it came without `managedFields`. */
  readonly managers: readonly FieldManager[];
  readonly objectManagers: readonly FieldManager[];
  /** Whether the manifest that was last applied client-side has the count. Undefined if there is no such record. */
  readonly isInLastApplied: boolean | undefined;
}

export const NO_PROVENANCE: Provenance = {managers: [], objectManagers: [], isInLastApplied: undefined};

/** In milliseconds. Without a timeout, a phase can last for ever. */
export interface DeletionClock {
  readonly drainTimeout?: number | undefined;
  readonly drainStartedAt?: number | undefined;
  readonly volumeTimeout?: number | undefined;
  readonly volumeWaitStartedAt?: number | undefined;
  /** 0 means none. Without a value it is ten seconds. */
  readonly nodeTimeout?: number | undefined;
}

export interface Machine extends ApiObject, HasConditions {
  readonly clusterName: string;
  readonly version: string | undefined;
  readonly failureDomain: string | undefined;
  readonly node: string | undefined;
  readonly providerID: string | undefined;
  readonly addresses: readonly string[];
  readonly phase: string | undefined;
  readonly carriesStatus: boolean;
  readonly hasFailure: boolean;
  readonly deletion: DeletionClock;

  readonly certificatesExpireAt: number | undefined;
  /** Only while it has no Node: the last step of its start, from which a health check counts. */
  readonly startedAt?: number | undefined;
  readonly infrastructureRef: Reference | undefined;
  readonly configRef: Reference | undefined;
  /** The API version that the server converted this object down from. */
  readonly convertedFrom: string | undefined;
  /** False spares the search for marks and look-alikes. */
  readonly hasMarkLikeKey: boolean;
  /** Who wrote the mark and its look-alikes, by key. */
  readonly markWriters: Readonly<Record<'annotations' | 'labels', Readonly<Record<string, FieldWriter>>>>;
  /** Set where the mark is not on the real Machine: it previews a selection, or is about to be written. */
  readonly assumedMark?: 'selected' | 'planned';
  /** It is planned as one that is deleted directly, before the count falls. */
  readonly isNamed?: true;
}

export interface TemplateMetadata {
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

/** Whatever has a replica count and Machines. Each controller extends this with what its own rules need. */
export interface Group extends ApiObject, HasConditions {
  readonly clusterName: string;
  readonly replicas: number;
  /** False if `replicas` is only a default, which a server would have filled in. */
  readonly statesCount: boolean;
  readonly statusReplicas: number;
  /** How many Machines its status calls ready or available. Each of those has a Node. */
  readonly readyReplicas: number;
  readonly hasObservedSpec: boolean;

  readonly templateMetadata: TemplateMetadata;
  /** Of `spec.replicas`. */
  readonly provenance: Provenance;
  readonly version: string | undefined;
  /** Whether its template limits how long a drain may take. */
  readonly limitsDrain?: boolean;
  /** Set only by `diff`: the Machines that its change makes outdated, which no status shows yet. */
  readonly outdatedByChange?: ReadonlySet<string>;
}

export interface TopologyEntry {
  readonly name: string;
  /** An annotation holds back its upgrade. */
  readonly isHeld?: boolean;
  readonly replicas: number | undefined;
  readonly provenance: Provenance;
}

export interface Topology {
  readonly clusterClass: Identity;
  readonly version: string | undefined;
  readonly controlPlane: TopologyEntry;
  readonly machineDeployments: readonly TopologyEntry[];
  readonly machinePools: readonly TopologyEntry[];
  /** Its controller's report, `TopologyReconciled`. */
  readonly report: Condition | undefined;
}

export interface Cluster extends ApiObject {
  readonly isPaused: boolean;
  readonly controlPlaneRef: Reference | undefined;
  readonly infrastructureRef: Reference | undefined;
  readonly controlPlaneDomains: readonly string[];
  readonly carriesStatus: boolean;
  readonly hasInfrastructure: boolean;
  readonly hasEndpoint: boolean;
  /** Those that a health check or a deletion depends on, with their times. */
  readonly reports: readonly Condition[];
  readonly topology: Topology | undefined;
}

export const MACHINE = coreType<Machine>('Machine', 'ma');
export const CLUSTER = coreType<Cluster>('Cluster', 'cl');

export function isA<Decoded extends ApiObject>(object: ApiObject, type: ObjectType<Decoded>): object is Decoded {
  return object.type === type;
}

export function isGroup(object: ApiObject | undefined): object is Group {
  return object !== undefined && 'statusReplicas' in object;
}

export function isMachine(object: ApiObject): object is Machine {
  return 'markWriters' in object;
}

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

export function oldestFirst(a: Metadata, b: Metadata): number {
  return (a.createdAt ?? 0) - (b.createdAt ?? 0) || byName(a, b);
}

export function uidsOf(objects: readonly Pick<Metadata, 'uid'>[]): Set<string> {
  return new Set(objects.map(({uid}) => uid));
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string | undefined;
  /** These two are kept only where something is amiss. */
  readonly message: string | undefined;
  readonly since: number | undefined;
}

/** From v1.9 objects carry two lists that can disagree. The release decides which one counts. */
export type ConditionStyle = 'oldStyle' | 'newStyle';
export type ByStyle<Value> = Readonly<Record<ConditionStyle, Value>>;

export interface HasConditions {
  readonly conditions: ByStyle<readonly Condition[]>;
}

export function conditionOf({conditions}: HasConditions, style: ConditionStyle, type: string): Condition | undefined {
  return conditions[style].find((condition) => condition.type === type);
}
