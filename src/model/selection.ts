import {isOnHost} from './hosts.js';
import {NODE} from './kinds.js';
import {type Machine, MACHINE} from './objects.js';
import type {Snapshot} from './snapshot.js';
import {type Target, typesOf} from './target.js';

/** One Machine, by whichever name the operator has. */
export interface MachineWord extends Target {
  readonly typed: string;
}

export interface MachineSelection {
  readonly words: readonly MachineWord[];
  /** A label selector, which the API server evaluates. */
  readonly selector: string | undefined;
  /** The Machines are of use even if their groups cannot be ranked. */
  readonly needsNoRanking?: boolean;
  /** The notes of an earlier `replace` are wanted too, on whichever Machines they are. */
  readonly findsNotes?: boolean;
}

export function isCalled(snapshot: Snapshot, machine: Machine, target: Target): boolean {
  const {type, name} = target;
  if (type === NODE) return machine.node === name;
  if (type?.kind === MACHINE.kind) return machine.name === name && typesOf(target).includes(machine.type);
  const isOwnName =
    !type && ([machine.name, machine.node, machine.providerID].includes(name) || machine.addresses.includes(name));
  return isOwnName || isOnHost(snapshot, machine, type, name);
}
