import {UsageError} from './errors.js';
import type {Machine} from './objects.js';
import {kindSpelled} from './target.js';

/** One Machine, by whichever name the operator has. */
export interface MachineWord {
  readonly typed: string;
  readonly kind: 'Machine' | 'Node' | undefined;
  readonly name: string;
}

export interface MachineQuery {
  readonly words: readonly MachineWord[];
  /** A label selector, which the API server evaluates. */
  readonly selector: string | undefined;
}

const HOW_TO_NAME = 'Give Machine names, node/NAME, provider IDs or addresses, or select Machines with -l.';

export function parseMachineQuery(typed: readonly string[], selector?: string): MachineQuery {
  // An unset shell variable must not select every Machine.
  if (selector?.trim() === '') throw new UsageError('The selector is empty.', 'Give one such as -l pool=batch.');
  if (typed.length === 0 && selector === undefined) throw new UsageError('No Machine is named.', HOW_TO_NAME);
  const [first = '', ...rest] = typed;
  const isKindFirst = rest.length > 0 && !first.includes('/') && kindSpelled(first) !== undefined;
  return {words: (isKindFirst ? rest.map((name) => `${first}/${name}`) : typed).map(parseWord), selector};
}

function parseWord(typed: string): MachineWord {
  const slash = typed.indexOf('/');
  // Provider IDs have slashes too.
  const kind = slash > 0 ? kindSpelled(typed.slice(0, slash)) : undefined;
  const name = kind ? typed.slice(slash + 1) : typed;
  if (name === '') throw new UsageError(`"${typed}" names no Machine.`, HOW_TO_NAME);
  if (kind === undefined || kind === 'Machine' || kind === 'Node') return {typed, kind, name};
  throw new UsageError(`${typed} is a group, not a Machine.`, HOW_TO_NAME);
}

export function isCalled(machine: Machine, {kind, name}: MachineWord): boolean {
  if (kind) return (kind === 'Node' ? machine.node : machine.name) === name;
  return [machine.name, machine.node, machine.providerID].includes(name) || machine.addresses.includes(name);
}
