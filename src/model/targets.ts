import {HOST_TYPES, isOnHost} from './hosts.js';
import {NODE, type ObjectType} from './kinds.js';
import {MACHINE, type Machine} from './objects.js';
import type {Snapshot} from './snapshot.js';

/** What the user asked about: a group, a Machine, its Node or its host. Without a type, anything of that name will do. */
export interface Target {
  readonly type: ObjectType | undefined;
  /** The kinds of other APIs that go by the same word. */
  readonly namesakes?: readonly ObjectType[];
  readonly name: string;
}

export function typesOf({type, namesakes = []}: Target): ObjectType[] {
  return type ? [type, ...namesakes] : [];
}

export function targetOf([type, ...namesakes]: readonly ObjectType[], name: string): Target {
  return {type, name, ...(namesakes.length > 0 ? {namesakes} : {})};
}

export function isMachineTarget({type}: Target): boolean {
  return type !== undefined && (type.kind === MACHINE.kind || type === NODE || HOST_TYPES.includes(type));
}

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
