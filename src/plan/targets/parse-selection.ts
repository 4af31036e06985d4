import type {MachineSelection, MachineWord} from '../../model/selection.js';
import {isMachineTarget, targetOf} from '../../model/target.js';
import {UsageError} from '../../util/errors.js';
import {typesSpelled} from './parse.js';

const HOW_TO_NAME = 'Give Machine names, node/NAME, host names, instance IDs or addresses, or select Machines with -l.';

export function parseSelection(typed: readonly string[], selector?: string): MachineSelection {
  // An unset shell variable must not select every Machine.
  if (selector?.trim() === '') throw new UsageError('The selector is empty.', 'Give one such as -l pool=batch.');
  if (typed.length === 0 && selector === undefined) throw new UsageError('No Machine is named.', HOW_TO_NAME);
  const [first = '', ...rest] = typed;
  const isKindFirst = rest.length > 0 && !first.includes('/') && typesSpelled(first).length > 0;
  return {words: (isKindFirst ? rest.map((name) => `${first}/${name}`) : typed).map(parseWord), selector};
}

function parseWord(typed: string): MachineWord {
  const slash = typed.indexOf('/');
  // Provider IDs have slashes too.
  const types = slash > 0 ? typesSpelled(typed.slice(0, slash)) : [];
  const target = targetOf(types, types.length > 0 ? typed.slice(slash + 1) : typed);
  if (target.name === '') throw new UsageError(`"${typed}" names no Machine.`, HOW_TO_NAME);
  if (types.length === 0 || isMachineTarget(target)) return {typed, ...target};
  throw new UsageError(
    `${typed} is a group, not a Machine.`,
    `${HOW_TO_NAME} remove takes a group together with --replicas or --marked.`,
  );
}
