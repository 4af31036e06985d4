import type {ScaleDown} from '../controllers/common/scale-down.js';
import type {TypeDecoder} from '../decode/decoder.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import type {ApiObject, Group} from '../model/objects.js';
import type {ReadRound} from '../model/reads.js';
import type {CountField} from './count-field.js';

export interface ReplicaOwner {
  readonly kind: string;
  readonly name: string;
  /** The count can be lowered there and will stay lowered. */
  readonly writable: boolean;
}

/** One link in the chain from a group up to whoever has the last word on its count. */
export interface Claim {
  readonly owner: ReplicaOwner;
  /** One sentence. The group's own claim has none. */
  readonly description: string | undefined;
  /** Where the count is, as far as can be seen. For an owner out of reach, that is the field which it sets. */
  readonly field: CountField | undefined;
  /** The object that may in turn have an owner. Undefined ends the chain. */
  readonly holder: ApiObject | undefined;
  /** It sets the group's count from a number of its own, as a MachineDeployment does for its sets. */
  readonly derivesCount?: boolean;
  /** Set if it is paused, to complete "..., so a new count there waits". */
  readonly pause?: string | undefined;
  /** Other reasons why a new count would not reach the group now. */
  readonly holds?: (scaleDown: ScaleDown) => readonly Finding[];
}

/** One kind of owner of a count. docs/architecture.md shows how to add one. */
export interface Owner {
  /** Claims the count if the holder of the claim below shows this owner's trace. */
  readonly detect: (below: Claim & {readonly holder: ApiObject}, inventory: Inventory) => Claim | undefined;
  /** What to fetch for that holder, in any namespace. `detect` is asked again once it is there. */
  readonly reads?: ReadRound<ApiObject>;
  /** For the kinds that only this owner reads. */
  readonly decoders?: readonly TypeDecoder[];
  /** Set if this owner is about to delete the whole group, to complete "..., so all of its Machines go". */
  readonly drops?: (
    group: Group,
    inventory: Inventory,
  ) => {readonly cause: string; readonly isPaused: boolean} | undefined;
  /** What is to be said where it may own the count, but made no claim. */
  readonly suspect?: (field: CountField) => readonly Finding[];
}
