import {allMachines, groupOf, machinesGap, machinesOf} from '../../controllers/groups.js';
import {machineTypes} from '../../controllers/registry.js';
import {BARE_METAL_HOST, TINKERBELL_MACHINE} from '../../model/hosts.js';
import type {Group, Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isCalled, isMachineTarget, type MachineWord} from '../../model/targets.js';
import {uniqueBy} from '../../util/collections.js';
import {UserError} from '../../util/errors.js';
import {listed} from '../../util/words.js';
import {checkClusterExists, type ExplainRequest} from '../explain.js';
import {ambiguous, nearest, resolveTarget, whereRead} from './resolve.js';

export interface Matches {
  readonly machines: readonly Machine[];
  readonly unmatched: readonly MachineWord[];
}

/** A word that fits several Machines is an error: none of them is guessed. */
export function matchMachines(snapshot: Snapshot, words: readonly MachineWord[]): Matches {
  const candidates = allMachines(snapshot).filter(snapshot.isInScope);
  const found = words.map((word) => ({
    word,
    matches: candidates.filter((machine) => isCalled(snapshot, machine, word)),
  }));
  const unclear = found.find(({matches}) => matches.length > 1);
  if (unclear) throw ambiguous(unclear.word.typed, unclear.matches);
  return {
    machines: uniqueBy(
      found.flatMap(({matches}) => matches),
      ({uid}) => uid,
    ),
    unmatched: found.filter(({matches}) => matches.length === 0).map(({word}) => word),
  };
}

export function noSuchMachine(snapshot: Snapshot, unmatched: readonly MachineWord[]): UserError {
  const [first] = unmatched;
  const gap = [...machineTypes(), BARE_METAL_HOST, TINKERBELL_MACHINE]
    .map((type) => snapshot.gap(type))
    .find((one) => one?.state === 'unreadable');
  const known = allMachines(snapshot).flatMap(({name, node}) => [
    `machine/${name}`,
    ...(node && node !== name ? [`node/${node}`] : []),
  ]);
  return new UserError(
    `No Machine matches ${listed(
      unmatched.map(({typed}) => `"${typed}"`),
      'or',
    )} ${whereRead(snapshot)}. Nothing was written.`,
    gap
      ? `Not every name could be looked for: ${gap.cause}. ${gap.remedy}`
      : first && known.length > 0
        ? `Nearest: ${nearest(first.name, known).join(', ')}`
        : 'Check the namespace (-n).',
  );
}

/** The Machines that a listing covers. `what` names the listing in an error. */
export function machinesInScope(
  snapshot: Snapshot,
  {target}: Pick<ExplainRequest, 'target'>,
  what: string,
): {machines: readonly Machine[]; group?: Group} {
  const gap = machinesGap(snapshot);
  if (gap) throw new UserError(`Cannot list ${what}: ${gap.cause}.`, gap.remedy);
  checkClusterExists(snapshot);
  const all = allMachines(snapshot).filter(snapshot.isInScope);
  if (!target) return {machines: all};
  // A Machine whose group is gone already can still be stuck, or marked.
  const [named, another] = isMachineTarget(target) ? all.filter((machine) => isCalled(snapshot, machine, target)) : [];
  if (named && !another && !groupOf(snapshot, named)) return {machines: [named]};
  const {group, focus} = resolveTarget(snapshot, target);
  return {machines: focus ? [focus] : machinesOf(snapshot, group), group};
}
