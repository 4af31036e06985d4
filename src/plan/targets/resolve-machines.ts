import {allMachines} from '../../controllers/groups.js';
import {machineTypes} from '../../controllers/registry.js';
import {BARE_METAL_HOST, TINKERBELL_MACHINE} from '../../model/hosts.js';
import type {Machine} from '../../model/objects.js';
import {isCalled, type MachineWord} from '../../model/selection.js';
import type {Snapshot} from '../../model/snapshot.js';
import {uniqueBy} from '../../util/collections.js';
import {UserError} from '../../util/errors.js';
import {listed} from '../../util/words.js';
import {ambiguous, nearest, whereRead} from './resolve.js';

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
