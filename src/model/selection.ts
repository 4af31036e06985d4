import {NODE} from './kinds.js';
import type {Machine} from './objects.js';
import type {Target} from './target.js';

/** One Machine, by whichever name the operator has. */
export interface MachineWord extends Target {
  readonly typed: string;
}

export interface MachineSelection {
  readonly words: readonly MachineWord[];
  /** A label selector, which the API server evaluates. */
  readonly selector: string | undefined;
}

export function isCalled(machine: Machine, {type, name}: Target): boolean {
  if (type) return (type === NODE ? machine.node : machine.name) === name;
  return [machine.name, machine.node, machine.providerID].includes(name) || machine.addresses.includes(name);
}
