import type {ApiVersion} from './kinds.js';
import type {AnyObject, InfrastructureMachine} from './objects.js';

/** The two controllers that pick Machines. They are installed and upgraded separately. */
export type Controller = 'core' | 'controlPlane';

/** Most trusted first. */
export const INSTALLATION_SOURCES = ['deployment', 'clusterctl', 'operator', 'turtles'] as const;

/** One object's word on which release of a controller is installed. */
export interface Installation {
  readonly controller: Controller;
  readonly source: (typeof INSTALLATION_SOURCES)[number];
  readonly version: string | undefined;
  readonly watchedNamespace?: string | undefined;
  readonly watchFilter?: string | undefined;
  readonly isRolling?: boolean;
  readonly featureGates?: Readonly<Record<string, boolean>>;
}

/** What the API server offers for a controller's kinds, which bounds its release. */
export interface ServedApi {
  readonly controller: Controller;
  readonly source: 'crd' | 'discovery';
  readonly served: readonly ApiVersion[];
  /** These two are known from a CRD only. */
  readonly unserved?: readonly ApiVersion[];
  readonly deprecated?: readonly ApiVersion[];
  readonly hasDrainRules?: boolean;
}

/** Why objects of a kind are not in the snapshot although they may exist. */
export interface Gap {
  readonly cause: string;
  readonly remedy: string;
}

export interface Origin {
  readonly kind: 'cluster' | 'files';
  /** The context or the files, for people. */
  readonly description: string;
  /** The namespace that was read; undefined for all of them. */
  readonly namespace: string | undefined;
  /** The flags that make a suggested command reach the same cluster as the same user. Never a credential. */
  readonly connectionFlags: readonly string[];
  /** The flags that read the same files again. */
  readonly fileFlags: readonly string[];
}

/** Everything a plan is made from. */
export interface Snapshot {
  readonly now: number;
  readonly origin: Origin;
  readonly objects: readonly AnyObject[];
  readonly infrastructureMachines: readonly InfrastructureMachine[];
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  /** By `Kind.group`. */
  readonly gaps: ReadonlyMap<string, Gap>;
}

export interface LiveSnapshot {
  readonly snapshot: Snapshot;
  /** Why it may be out of date. */
  readonly problem: string | undefined;
}

export interface SnapshotFeed {
  readonly current: LiveSnapshot;
  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}
