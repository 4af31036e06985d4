import type {Machine} from './objects.js';

/** One Machine, by whichever name the operator has. */
export interface MachineWord {
  readonly typed: string;
  readonly kind: 'Machine' | 'Node' | undefined;
  readonly name: string;
}

export interface MachineSelection {
  readonly words: readonly MachineWord[];
  /** A label selector, which the API server evaluates. */
  readonly selector: string | undefined;
}

export function isCalled(machine: Machine, {kind, name}: MachineWord): boolean {
  if (kind) return (kind === 'Node' ? machine.node : machine.name) === name;
  return [machine.name, machine.node, machine.providerID].includes(name) || machine.addresses.includes(name);
}
