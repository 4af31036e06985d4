import type {ParsedVersion} from '../util/version.js';
import type {MachineEvent} from './events.js';
import type {Gap} from './gap.js';
import type {ApiKind} from './kinds.js';
import type {ApiObject} from './objects.js';
import type {RemovalRecord} from './records.js';
import type {WorkloadNode} from './workload.js';

/** Most trusted first. */
export const INSTALLATION_SOURCES = ['deployment', 'clusterctl', 'operator', 'turtles', 'cluster-operator'] as const;

/** One object's word on which release of a controller is installed. */
export interface Installation {
  /** As in the label `cluster.x-k8s.io/provider`. */
  readonly provider: string;
  readonly source: (typeof INSTALLATION_SOURCES)[number];
  readonly version: string | undefined;
  /** For a Deployment: the last part of the name of the image whose tag `version` is. */
  readonly image?: string;
  readonly watchedNamespace?: string | undefined;
  readonly watchFilter?: string | undefined;
  readonly isRolling?: boolean;
  /** It serves one hosted cluster. */
  readonly isHosted?: boolean;
  readonly featureGates?: Readonly<Record<string, boolean>>;
}

/** What the API server offers for a kind, which bounds the release of its controller. */
export interface ServedApi {
  /** Such as `machines.cluster.x-k8s.io`. */
  readonly resource: string;
  readonly source: 'crd' | 'discovery';
  readonly served: readonly string[];
  /** These two are known from a CRD only. */
  readonly unserved?: readonly string[];
  readonly deprecated?: readonly string[];
  readonly hasDrainRules?: boolean;
}

/**
 * How far the objects of one kind can be relied on.
 * `complete`: a server listed them, so one that is not there does not exist. `unverified`: some may have been left out.
 * `unreadable`: the server refused or failed. `absent`: the files hold none, which does not show that there are none.
 */
export type Coverage = {readonly state: 'complete' | 'unverified'} | ({readonly state: 'unreadable' | 'absent'} & Gap);

/** Where a Snapshot came from. This shapes messages, never a verdict. */
export interface Origin {
  readonly isLive: boolean;
  /** The context or the files, for people. */
  readonly description: string;
  /** The namespace that was read; undefined for all of them. */
  readonly namespace: string | undefined;
  /** The flags with which kubectl reaches that cluster. */
  readonly connection: readonly string[];
}

/** What a run brings to whatever it reads. */
export interface Terms {
  readonly now: number;
  readonly origin: Origin;
  /** The release of Cluster API that the user stated. */
  readonly releaseFlag?: ParsedVersion | undefined;
  /** The only Cluster that the user asked about. */
  readonly capiCluster?: string | undefined;
}

export interface Reading extends Terms {
  readonly objects: readonly ApiObject[];
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  /** The kinds in a dump that their API group is not known to have. */
  readonly unknownKinds?: readonly ApiKind[] | undefined;
  /** The Nodes of the Clusters whose workload was looked for, by `clusterKeyOf` and by name. */
  readonly nodes?: ReadonlyMap<string, ReadonlyMap<string, WorkloadNode> | Gap> | undefined;
  /** What the Events say, where a dump has them or they were asked for. */
  readonly events?: readonly MachineEvent[] | undefined;
  readonly records?: readonly RemovalRecord[] | undefined;
  /** By `Kind.group`. A kind that nobody asked for has no entry. */
  readonly coverage: ReadonlyMap<string, Coverage>;
}
