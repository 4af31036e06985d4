import type {Gap} from '../../model/gap.js';
import type {ObjectType} from '../../model/kinds.js';
import type {Group, Machine} from '../../model/objects.js';
import type {ReadRound} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {Suggestion} from '../../model/suggestions.js';
import type {StringMap} from '../../util/json.js';
import {listed} from '../../util/words.js';
import type {HealthCheck} from '../health/objects.js';
import type {Hook} from './hook.js';

export type Stage =
  | 'pause'
  | 'pre-drain-hook'
  | 'drain'
  | 'volumes'
  | 'pre-terminate-hook'
  | 'etcd'
  | 'infrastructure'
  | 'bootstrap'
  | 'node'
  | 'error'
  | 'unknown';

/** Where a deletion stands, or where it would first stop. It never changes which Machine is picked. */
export interface Hold {
  readonly stage: Stage;
  /** Completes "It is waiting for ...". */
  readonly description: string;
  readonly hooks?: readonly Hook[];
  /** The controller's own words. They are shown, and never decided on. */
  readonly report?: string | undefined;
  /** When a timeout ends this stage. */
  readonly endsAt?: number | undefined;
}

/** How one release drains a Node. */
export interface DrainRules {
  /** The drain label, MachineDrainRules and VolumeAttachments count, and skipped Pods' volumes do not. */
  readonly isOwnDrain: boolean;
  readonly canWait: boolean;
  /** An unreachable Node's Pods get one second, and its volumes are not waited for. */
  readonly sparesUnreachable: boolean;
}

/** What lies ahead of one Machine once it is deleted, under one release. */
export interface DeletionPath {
  readonly rules: DrainRules;
  readonly pause: string | undefined;
  readonly preDrainHooks: readonly Hook[];
  readonly preTerminateHooks: readonly Hook[];
  /** Set if its Node is neither cordoned nor drained. It completes "because ...". */
  readonly whyNotDrained: string | undefined;
  readonly waitsForVolumes: boolean;
  /** What is left of the timeouts, in milliseconds. */
  readonly drainTimeLeft?: number | undefined;
  readonly volumeTimeLeft?: number | undefined;
  /** It has no Node yet, but the controller will look for one by its provider ID. */
  readonly looksUpNode?: boolean;
  /** What could change any of this, but was not read. */
  readonly gaps: readonly Gap[];
}

export interface DeletionContext {
  readonly snapshot: Snapshot;
  /** Controllers put such a hook on every etcd member, and take it off themselves. */
  readonly isEtcdHook: (key: string) => boolean;
}

/** An API that has a kind of Machine. Several controllers can share one. */
export interface MachineApi {
  readonly type: ObjectType<Machine>;
  readonly healthCheck: ObjectType<HealthCheck>;
  /** The kinds of its API group that no module reads. */
  readonly otherKinds: readonly string[];
  /** Its groups and Machines belong to Cluster objects. Otherwise they are in the cluster whose Nodes they are. */
  readonly hasClusters: boolean;
  /** Undefined if nothing is in the way of a Machine that is not being deleted. */
  readonly holdOf: (machine: Machine, context: DeletionContext) => Hold | undefined;
  /** One function for each way in which the releases that may be running delete a Machine. */
  readonly deletionPaths: (
    sample: Machine,
    context: DeletionContext,
  ) => readonly ((machine: Machine) => DeletionPath)[];
  /** What `deletionPaths` needs to have been read for the Cluster of this group or Machine. */
  readonly drainReads: ReadRound<Group | Machine>;
  /** The annotations that the Machine's own Node has. */
  readonly nodeAnnotations: (machine: Machine) => StringMap;
  /** The annotation that skips the drain, and the command that takes a hook off. */
  readonly excludeDrain: string;
  readonly hookRemoval: (machine: Machine, hook: Hook) => Suggestion;
}

export function hookHold(stage: 'pre-drain-hook' | 'pre-terminate-hook', hooks: readonly Hook[]): Hold | undefined {
  const names = hooks.map(({name, owner}) => (owner ? `${name} (${owner})` : name));
  return hooks.length > 0
    ? {stage, hooks, description: `the hook${hooks.length > 1 ? 's' : ''} ${listed(names)}`}
    : undefined;
}
