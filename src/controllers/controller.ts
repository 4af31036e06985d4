import type {TypeDecoder} from '../model/decode/decoder.js';
import type {ObjectType} from '../model/kinds.js';
import type {MarkRules} from '../model/marks.js';
import type {Group, Machine, Reference} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import type {Read, ReadRound} from '../model/reads.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Suggestion} from '../model/suggestions.js';
import type {VersionRange} from '../util/version.js';
import type {EditRules} from './edit-rules.js';
import type {MachineApi} from './machine/api.js';
import type {Prediction, ScaleDown} from './prediction.js';
import type {Quorum} from './quorum.js';
import type {Release} from './release/detect.js';
import type {Provider} from './release/provider.js';

/** What to fetch for a kind of group. Its Cluster is always read beside it. */
export interface Reads<G extends Group> {
  /** No list of groups is complete without this kind, so being refused it is an error. */
  readonly isRequired: boolean;
  /** The lists that hold one group's Machines. */
  readonly members: (group: G) => readonly Read[];
  /** What those lists can turn out to have missed. */
  readonly followUps?: readonly ReadRound<G>[];
  /** Whatever else a prediction needs, asked for all groups at once. */
  readonly inputs?: readonly ReadRound<{readonly groups: readonly G[]}>[];
}

/** A group as it is, with no count in question. */
export type Standing<G extends Group = Group> = Pick<ScaleDown<G>, 'snapshot' | 'group' | 'release'>;

/** For a controller that can take a Machine which is being deleted before any other. */
export interface DeletingFirst<G extends Group> {
  /** Why that cannot be relied on now, to complete "because ...". */
  readonly whyNot: (standing: Standing<G>) => string | undefined;
  /** It knows of this count, and so makes no new Machine for one that goes. */
  readonly hasTakenCount: (snapshot: Snapshot, group: G, count: number) => boolean;
}

/** What it takes to make a new Machine, beyond a controller that runs. */
export interface Creation<G extends Group> {
  readonly templates: (group: G) => readonly Reference[];
  /** Why none would be made in the place of the `named` ones, to complete "because ...". */
  readonly obstacle?: (standing: Standing<G>, named: ReadonlySet<string>) => string | undefined;
}

/** What it does without being asked. */
export interface Unattended<G extends Group> {
  /** What becomes of its Machines that a health check takes. */
  readonly remediate: (standing: Standing<G>, failing: readonly Prospect[]) => Prospect[];
  /** The Machines that a time will make outdated, and outdated ones that no rollout is taking. */
  readonly scheduled?: (standing: Standing<G>) => Prospect[];
  /** Why it would not replace an outdated Machine, beyond the pause that every controller has. */
  readonly whyNoRollout?: (group: G) => string | undefined;
  /** Without this, only that pause stops a rollout. */
  readonly stopRollout?: (group: G) => Suggestion;
}

/** All that the rest of the plugin knows about one kind of group. docs/architecture.md shows how to add one. */
export interface Controller<G extends Group = Group> {
  readonly type: ObjectType<G>;
  /** The API of its Machines. Without this, Cluster API. */
  readonly api?: MachineApi;
  readonly role: 'workers' | 'control-plane';
  /** For the group, and for any other kind that only this controller reads. */
  readonly decoders: readonly TypeDecoder[];
  readonly reads: Reads<G>;
  /** Where its release is found. */
  readonly provider: Provider;

  /** How the count is written. `none`: the object is not modelled, so it never is. */
  readonly countWrite: 'scale-subresource' | 'object' | 'none';
  /** The field of `spec` that holds the Machine template. */
  readonly templateField: string;
  /** For workers that a topology can hold: its list, and the label that names the group's entry there. */
  readonly topology?: {readonly list: 'machineDeployments' | 'machinePools'; readonly entryLabel: string};
  readonly hasDeletePolicy?: boolean;
  /** It waits until one Machine is gone before it picks the next. */
  readonly goesOneAtATime?: boolean;
  /** Without this, `remove` goes by marks. */
  readonly deletingFirst?: DeletingFirst<G>;
  readonly creation?: Creation<G>;
  /** Without this, a Machine that fails a health check may or may not go. */
  readonly unattended?: Unattended<G>;
  /** The deletion hook with which it takes a member out of etcd. It is on all of them, and so is no news. */
  readonly ownHook?: string | undefined;
  /** For a control plane. Without this, none of its Machines is ever deleted directly. */
  readonly quorum?: (snapshot: Snapshot, group: G, release: Release) => Quorum;
  /** Where the group cannot be read, its Cluster's reference stands in for it, with no prediction. */
  readonly hasOpaqueStandIn?: boolean;

  /** The Machines that it counts in at least one release. */
  readonly members: (snapshot: Snapshot, group: G) => readonly Machine[];
  /** Its Nodes, where those need not have Machines. */
  readonly nodes?: (group: G) => readonly string[];
  /** The group that sets this one's count, and whose members include this one's. */
  readonly parent?: (snapshot: Snapshot, group: G) => Group | undefined;
  /** Without all objects of these kinds there is no ranking. */
  readonly needs: readonly ObjectType[];
  /** Which single object is missing, to complete "Cannot rank it: ...". */
  readonly whatIsMissing?: (snapshot: Snapshot, group: G) => string | undefined;

  /** The keys that mark a Machine, for each way that releases in this range behave, newest first. */
  readonly markRules: (range: VersionRange) => readonly MarkRules[];
  /** Set if no release reads a mark, so that none is ever written. It says so, and what decides instead. */
  readonly ignoresMarks?: string | undefined;
  /** A sentence, if a mark alone deletes a Machine or may, with no lower count. */
  readonly deletesOnMark?: (group: G) => string | undefined;
  /** Set if its Nodes are not drained properly. It says why. */
  readonly undrained?: string | undefined;

  /** Its name, if its rules were only read and it was never run. */
  readonly neverRun?: string;
  /** Why a count is not allowed. Without this, any is. */
  readonly whyInvalid?: (group: G, replicas: number) => string | undefined;
  /** The Machines at risk at the desired count, were nothing paused. At the count in force, that is a pending scale-down. */
  readonly atRisk: (scaleDown: ScaleDown<G>) => readonly Machine[];
  /** What it would do, under every release that may be running. */
  readonly predict: (scaleDown: ScaleDown<G>) => Prediction;
  /** What an edit of its manifest does, for `diff`. */
  readonly edits: EditRules<G>;
  /** The count to plan for if the user states none. Without this, one fewer. */
  readonly nextSmallerCount?: (group: G) => number;
}

/** The registry hands a controller only groups of its own type, which is what makes this sound. */
export function defineController<G extends Group>(controller: Controller<G>): Controller {
  return controller as unknown as Controller;
}
