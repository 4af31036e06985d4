import type {ScaleDown} from '../controllers/prediction.js';
import type {Quorum} from '../controllers/quorum.js';
import type {TypeDecoder} from '../model/decode/decoder.js';
import type {Victims} from '../model/fates.js';
import type {Finding} from '../model/findings.js';
import type {ObjectType} from '../model/kinds.js';
import type {ApiObject, Group, Machine} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import type {ReadRound} from '../model/reads.js';
import type {Snapshot} from '../model/snapshot.js';
import type {CountField} from './count-field.js';

export interface ReplicaOwner {
  readonly kind: string;
  readonly name: string;
  /** The count can be lowered there and will stay lowered. */
  readonly writable: boolean;
  /** These two are set for a platform's own object, whose kind alone would not identify it. */
  readonly resource?: string;
  readonly namespace?: string | undefined;
}

/** A change of count that is left to the user. */
export interface CountChange {
  readonly from: number;
  readonly to: number;
  /** The Machines that are to go, where the user has named them. */
  readonly machines: readonly Machine[];
}

/** One link in the chain from a group up to whoever has the last word on its count. */
export interface Claim {
  readonly owner: ReplicaOwner;
  /** Says who it is. A claim that leaves the count with the group has none. */
  readonly description: string | undefined;
  /** Says what a write that bypasses it leads to, and when. */
  readonly bypass?: string;
  /** Nothing that can be read shows whether it really sets the count. Such a claim never stops a write. */
  readonly isUncertain?: boolean;
  /** The program's name, if what it does was only read and it was never run. */
  readonly neverRun?: string | undefined;
  /** Where the count is, as far as can be seen. For an owner out of reach, that is the field which it sets. */
  readonly field: CountField | undefined;
  /** The object that may in turn have an owner. Undefined ends the chain. */
  readonly holder: ApiObject | undefined;
  /** For an owner out of reach that keeps the count in another form than `field`: completes "Now ...". */
  readonly change?: (change: CountChange) => string;
  /** It sets the group's count from a number of its own, as a MachineDeployment does for its sets. */
  readonly derivesCount?: boolean;
  /** A platform copies the count to the group. The two must agree before a write, and again after it. */
  readonly isCopiedToGroup?: boolean;
  /** Set if it is paused, to complete "..., so a new count there waits". */
  readonly pause?: string | undefined;
  /** Other reasons why a new count would not reach the group now. */
  readonly holds?: (scaleDown: ScaleDown) => readonly Finding[];
}

/** A claim whose holder is known, and so can be searched for the trace of a further owner. */
export type OpenClaim = Claim & {readonly holder: ApiObject};

/** Machines of one Cluster that are to go: all the sure ones, and `openCount` of the possible ones. */
export interface CountedVictims extends Victims {
  readonly openCount: number;
}

/** One kind of owner of a count. docs/architecture.md shows how to add one. */
export interface Owner {
  /** Claims the count if the holder of the claim below shows this owner's trace. */
  readonly detect: (below: OpenClaim, snapshot: Snapshot) => Claim | undefined;
  /** What to fetch for that holder, in any namespace. `detect` is asked again once it is there. */
  readonly reads?: ReadRound<ApiObject>;
  /** For the kinds that only this owner reads. */
  readonly decoders?: readonly TypeDecoder[];
  /** Set if this owner is about to delete the whole group, to complete "..., so all of its Machines go". */
  readonly drops?: (
    group: Group,
    snapshot: Snapshot,
  ) => {readonly cause: string; readonly isPaused: boolean} | undefined;
  /** The Machines that it is going to have replaced, although the group does not show that yet. */
  readonly upcoming?: (group: Group, snapshot: Snapshot) => readonly Prospect[];
  /** What it means on this platform to lose these Machines, whoever owns the count. */
  readonly consequences?: (loss: CountedVictims, snapshot: Snapshot) => readonly Finding[];
  /** For workers that run etcd on this platform. `named` are some of the group's Machines, or none. */
  readonly quorum?: (snapshot: Snapshot, group: Group, named: readonly Machine[]) => Quorum | undefined;
  /** As for a controller. */
  readonly ownHook?: string;
  /** The name that its users know this group by. It works as a target. */
  readonly nameOf?: (group: Group) => string | undefined;
  /** Its own kind, if that can be a target too, and the namespace in which such an object has its group. */
  readonly target?: {readonly type: ObjectType; readonly groupNamespace: (object: ApiObject) => string};
}

/** An owner is recognised, but leaves the count where it is, as it may for the autoscaler. No other is looked for. */
export function leftAsItIs({owner, field}: Claim): Claim {
  return {owner, field, description: undefined, holder: undefined};
}
