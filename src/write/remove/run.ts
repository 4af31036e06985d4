import {clusterKeyOf, groupOf, machinesOf, markKeysOf, parentOf, topLevelGroups} from '../../controllers/groups.js';
import {Forecaster} from '../../drain/forecaster.js';
import type {DrainFeed, DrainWorld} from '../../model/drain-world.js';
import {isHeld, withoutHold} from '../../model/hold-note.js';
import {targetName} from '../../model/kinds.js';
import {isMarked} from '../../model/marks.js';
import {type Group, isDeleting, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {inSequence, suggest, type Suggestion} from '../../model/suggestions.js';
import type {MachineSelection, MachineWord, Target} from '../../model/targets.js';
import {groupsCalled} from '../../owners/registry.js';
import {noSuchMachine} from '../../plan/targets/resolve-machines.js';
import {groupOfMachine, resolveTarget} from '../../plan/targets/resolve.js';
import {countWhere, namesOf, remember} from '../../util/collections.js';
import {UsageError, UserError} from '../../util/errors.js';
import {listedWith} from '../../util/words.js';
import {type ChoiceRequest, chooseMachines, hasPreferences} from '../choose/choose.js';
import {planWithDeletionTried} from '../delete-machines.js';
import {caveatOf} from '../drain-check.js';
import {runWrite, wasCutShort, type WriteResult} from '../runner.js';
import {type Drains, readAndCheckDrains, recordedMachines, select, type Session} from '../session.js';
import {hasSucceeded, type RunHooks} from '../step.js';
import type {Waiting, WritePlan} from '../write-plan.js';
import {planRemove, planRemoveFrom} from './plan.js';
import {removalOf} from './removal.js';
import type {RemovalRequest} from './types.js';

/** The Machines of one group: those that are marked, or those that the plugin chooses. */
export interface FromGroup {
  readonly target: Target;
  readonly choice: 'marked' | ChoiceRequest;
}

export interface RemoveRequest extends RemovalRequest, Waiting, Drains {
  readonly selection: MachineSelection | FromGroup;
}

/** Deletes or marks, lowers the count where it is owned, and verifies that exactly the named Machines go. */
export async function removeMachines(session: Session, given: RemoveRequest, hooks: RunHooks): Promise<WriteResult> {
  const request = {...given, drainFeed: given.drainFeed && readingOnce(given.drainFeed)};
  const {selection} = request;
  const guarded = await planWithDeletionTried(session, request, (terms) =>
    'words' in selection ? readAndPlan(session, selection, terms) : readAndChoose(session, selection, terms),
  );
  const result = await runWrite(await readAndCheckDrains(guarded, request), session, hooks);
  const {named, steps} = result.plan;
  const isAllGone = result.verdict === 'gone' && steps.some(({type}) => type === 'remove-batch');
  const message = isAllGone ? `${listedWith(named, 'is', 'are')} gone, and no other Machine went.` : result.message;
  return {
    ...result,
    message: message + (hasSucceeded(result) ? caveatOf(result.plan) : ''),
    next: result.next ?? suggestCarryingOn(result, request),
  };
}

/** Choosing and the forecast need the same workload. */
function readingOnce(feed: DrainFeed): DrainFeed {
  const worlds = new Map<string, Promise<DrainWorld>>();
  return (snapshot, member) => remember(worlds, clusterKeyOf(member), () => feed(snapshot, member));
}

async function readAndChoose(
  {reader, namespace}: Session,
  {target, choice}: FromGroup,
  request: RemoveRequest,
): Promise<WritePlan> {
  const snapshot = await reader.read({namespace: await reader.namespaceOf(target, namespace), target});
  const {group, focus} = resolveTarget(snapshot, target);
  if (focus)
    throw new UsageError(
      `A group is needed here, and ${target.name} is a Machine.`,
      'Name its group, such as md/NAME.',
    );
  const parent = parentOf(snapshot, group);
  if (parent)
    throw new UserError(
      `${targetName(parent)} owns the count of ${targetName(group)}.`,
      `Name ${targetName(parent)} instead.`,
    );

  if (choice === 'marked') {
    const keys = markKeysOf(snapshot, group).ofAnyRelease;
    const marked = machinesOf(snapshot, group).filter((machine) => isMarked(machine, keys));
    if (marked.length === 0)
      throw new UserError(
        `No Machine of ${targetName(group)} is marked. Nothing was written.`,
        'Mark some first, or name them.',
      );
    return planRemoveFrom(snapshot, new Map([[group, marked]]), request);
  }
  const feed = hasPreferences(choice) ? request.drainFeed : undefined;
  const forecaster = feed && new Forecaster(await feed(snapshot, group), group);
  // An earlier run's choice stands for the Machines that it has deleted. For the others it is made again.
  const held = machinesOf(snapshot, group).filter(isHeld);
  const unheld = snapshot.assuming(held.filter((machine) => !isDeleting(machine)).map(withoutHold));
  const {picks, plan} = chooseMachines(unheld, group, {...request, ...choice}, forecaster);
  const named = [...held.filter(isDeleting), ...picks.flatMap(({machine}) => snapshot.find(machine) ?? [])];
  return planRemoveFrom(snapshot, new Map([[group, named]]), {
    ...request,
    chosen: picks,
    labels: plan.labels,
  });
}

async function readAndPlan(session: Session, selection: MachineSelection, request: RemoveRequest): Promise<WritePlan> {
  const {snapshot: found, machines, unmatched: gone} = await select(session, selection);
  const {replicas, batch} = request;
  if (gone.length === 0) return planRemove(found, machines, request);
  if (replicas === undefined) {
    const isUnfinished = machines.some((machine) => !isDeleting(machine) || isHeld(machine));
    const removed = isUnfinished ? await recordedMachines(session, 'remove') : [];
    const unknown = gone.filter((word) => !removed.some(({name, node}) => word.name === name || word.name === node));
    if (unknown.length > 0) throw noSuchMachine(found, unknown);
    return {...planRemove(found, machines, request), gone: namesOf(gone)};
  }

  const snapshot = machines.length > 0 ? found : await session.reader.read({namespace: session.namespace});
  // A bare word that is no Machine's name can be a group's.
  const [word, another] = selection.words;
  if (word && !word.type && !another && selection.selector === undefined && groupsCalled(snapshot, word).length > 0)
    return readAndChoose(
      session,
      {target: word, choice: {replicas, balanceBy: [], keep: [], keepSelector: undefined}},
      request,
    );

  // On a second run, a name that no longer exists counts as gone if the count has already fallen.
  const group = machines[0] ? groupOfMachine(snapshot, machines[0]) : formerGroup(snapshot, gone);
  if (!group) throw noSuchMachine(snapshot, gone);
  const plan =
    machines.length > 0
      ? planRemove(snapshot, machines, request)
      : planRemoveFrom(snapshot, new Map([[group, []]]), request);
  const {count, leaving} = removalOf(snapshot, group, machines, request);
  // Between two batches, it has still to fall for the Machines that are left.
  const toFall = batch === undefined ? 0 : machines.length - leaving.length;
  const mayFall = countWhere(leaving, isHeld);
  if (![0, toFall, toFall + mayFall].includes(count.from - replicas)) throw noSuchMachine(snapshot, gone);
  return {...plan, gone: namesOf(gone)};
}

/** The group that Machines which no longer exist were of. Controllers name a Machine after its group. */
function formerGroup(snapshot: Snapshot, words: readonly MachineWord[]): Group | undefined {
  const groups = topLevelGroups(snapshot).filter(snapshot.isInScope);
  const namesakes = groups.filter((group) => words.every(({name}) => name.startsWith(`${group.name}-`)));
  return (
    namesakes.toSorted((a, b) => b.name.length - a.name.length)[0] ?? (groups.length === 1 ? groups[0] : undefined)
  );
}

function suggestCarryingOn(result: WriteResult, request: RemovalRequest): Suggestion | undefined {
  const {plan, verdict, journal} = result;
  const isHalfDone = verdict === 'refused' && journal.counts.size > 0;
  if (!isHalfDone && !wasCutShort(result)) return undefined;
  const lowered = uidsOf([...journal.counts.keys()].map(({group}) => group));
  const rest = plan.plans.flatMap(({group, replicas}) => {
    const left = plan.named.filter(
      (machine) => groupOf(plan.snapshot, machine) === group && journal.progress.get(machine.uid)?.state !== 'gone',
    );
    // The count that was planned for a group which has changed since is no longer one that the user has seen.
    const isStale = isHalfDone && !lowered.has(group.uid) && request.batch === undefined;
    return left.length > 0
      ? suggest('remove', left, {role: 'carries-on', replicas: isStale ? request.replicas : replicas.desired})
      : [];
  });
  return inSequence(rest);
}
