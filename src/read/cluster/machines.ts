import {allMachines, clusterKeyOf, nodeOf} from '../../controllers/groups.js';
import type {MachineApi} from '../../controllers/machine/api.js';
import {hasStatus} from '../../kube/api-errors.js';
import {hasAnnotation, MACHINE, type Machine} from '../../model/objects.js';
import {machinesIn, MAX_SINGLE_LOOKUPS} from '../../model/reads.js';
import {NOTE} from '../../model/replace-note.js';
import {namesNodeLabel, parseSelector, selects, termsOf} from '../../model/selector.js';
import {Snapshot} from '../../model/snapshot.js';
import {isCalled, type MachineSelection} from '../../model/targets.js';
import {checkLabels, labelsOf} from '../../plan/labels.js';
import {whereRead} from '../../plan/targets/resolve.js';
import {uniqueBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {type Collector, ForbiddenRead} from './collector.js';
import {filterFor, readCluster, readHosts, type Scope} from './groups.js';

/** Reads the Machines that a selection may mean, and their groups. Returns those that its selector matches. */
export async function readSelected(
  collector: Collector,
  scope: Scope,
  selection: MachineSelection,
): Promise<Machine[]> {
  const {words, needsNoRanking} = selection;
  const found = await collector.inEachApi((api) =>
    Promise.all([readNamed(collector, api, scope, selection), readMatching(collector, api, scope, selection)]),
  );
  await readHosts(collector, words);
  const {known} = collector;
  const selected = found.flatMap(([, matching]) => matching);
  const named = allMachines(known).filter(
    (machine) =>
      words.some((word) => isCalled(known, machine, word)) || (selection.findsNotes && hasAnnotation(machine, NOTE)),
  );
  await Promise.all(
    uniqueBy([...selected, ...named], clusterKeyOf).map((machine) => readCluster(collector, machine, !needsNoRanking)),
  );
  return selected;
}

/** The part of a selector that the server cannot evaluate. A Machine without a Node matches none of it, not even a negation. */
export function byNodeLabels(snapshot: Snapshot, selector = ''): (machine: Machine) => boolean {
  if (!namesNodeLabel(selector)) return () => true;
  const parsed = parseSelector(termsOf(selector).filter(namesNodeLabel).join());
  if (!parsed) throw new UsageError('The selector is not valid.', 'Give one such as -l pool=batch,node:rack=r1.');
  const keys = parsed.requirements.map(({key}) => key);
  checkLabels(snapshot, whereRead(snapshot), allMachines(snapshot), keys);
  return (machine) => nodeOf(snapshot, machine) !== undefined && selects(parsed, labelsOf(snapshot, machine));
}

async function readNamed(
  collector: Collector,
  api: MachineApi,
  {namespace, capiCluster}: Scope,
  {words, needsNoRanking, findsNotes}: MachineSelection,
): Promise<void> {
  const filter = filterFor(api, namespace, capiCluster);
  const readAll = (): Promise<Machine[]> => collector.list(machinesIn(filter, api.type));
  const readEach = async (): Promise<boolean> =>
    (await Promise.all(words.map(({name}) => collector.list(machinesIn({...filter, name}, api.type))))).every(
      ({length}) => length > 0,
    );
  // Only a name can be looked up. A Node, a provider ID or an address takes a search.
  const areNames =
    !findsNotes && words.length <= MAX_SINGLE_LOOKUPS && words.every(({type}) => type?.kind === MACHINE.kind);
  if (areNames && (await readEach())) return;
  await readAll().catch(async (error: unknown) => {
    // Someone who may not search can still have given the Machines' own names.
    const mayBeNames = !areNames && words.every(({type}) => !type || type.kind === MACHINE.kind);
    if (!(error instanceof ForbiddenRead && needsNoRanking && mayBeNames && (await readEach().catch(() => false))))
      throw error;
  });
}

async function readMatching(
  collector: Collector,
  api: MachineApi,
  {namespace, capiCluster}: Scope,
  {selector}: MachineSelection,
): Promise<Machine[]> {
  try {
    const own =
      selector && namesNodeLabel(selector)
        ? termsOf(selector)
            .filter((term) => !namesNodeLabel(term))
            .join() || undefined
        : selector;
    return selector === undefined
      ? []
      : await collector.list(machinesIn({...filterFor(api, namespace, capiCluster), selector: own}, api.type));
  } catch (error) {
    if (!hasStatus(error, 400)) throw error;
    throw new UsageError(
      `The selector is not valid: ${error.serverMessage}.`,
      'Give one such as -l pool=batch,tier!=gold.',
    );
  }
}
