import {commandsFor, inSequence} from '../advice/commands.js';
import {isMarked} from '../controllers/common/marks.js';
import {familyOf, machinesOf, markKeysOf, parentOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import {targetName} from '../model/kinds.js';
import type {Machine} from '../model/objects.js';
import type {MachineSelection, MachineWord} from '../model/selection.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import type {DrainFeed, DrainWorld} from '../model/workload.js';
import {
  type ChoiceRequest,
  chooseMachines,
  hasPreferences,
  type MachineChoice,
  withChoice,
} from '../operations/choice/choose.js';
import {formerGroup} from '../operations/removal/already-gone.js';
import {type DrainCheck, withDrainCheck} from '../operations/removal/drain-check.js';
import {
  planGroupRemoval,
  planRemoval,
  planRemovalOfGroups,
  type RemovalPlan,
} from '../operations/removal/removal-plan.js';
import type {RemovalResult, Verdict} from '../operations/removal/removal-result.js';
import type {RemovalRequest} from '../operations/removal/removal.js';
import {removalOperation, type Waiting} from '../operations/steps.js';
import {groupsCalled} from '../owners/names.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {resolveTarget} from '../plan/targets/resolve.js';
import type {Plan} from '../plan/types.js';
import {withLabels} from '../plan/with-labels.js';
import {namesOf, remember} from '../util/collections.js';
import {UsageError, UserError} from '../util/errors.js';
import {listedWith} from '../util/words.js';
import {forecastersFor} from './forecast.js';
import type {Journal} from './journal.js';
import {openJournal, resultOf} from './result.js';
import {runOperation} from './runner.js';
import {select, type Session} from './session.js';
import type {RunHooks} from './step.js';

/** The plugin finds the Machines in a group: those that are marked, or its own choice. */
export interface FromGroup {
  readonly target: Target;
  readonly choice: 'marked' | ChoiceRequest;
}

export interface RemoveRequest extends RemovalRequest, Waiting {
  readonly selection: MachineSelection | FromGroup;
  /** The labels to show beside each Machine. */
  readonly labels?: readonly string[] | undefined;
  /** Without this, no workload is read. */
  readonly drain?: {readonly feed: DrainFeed; readonly check: DrainCheck} | undefined;
}

export interface RemovalHooks extends RunHooks {
  /** Sees a plan that passed the guards and the server's dry run, and says whether to go ahead. */
  readonly review: (plan: RemovalPlan) => Promise<boolean>;
}

/** Marks, lowers the count where it is owned, and verifies that exactly the named Machines go. */
export async function removeMachines(
  session: Session,
  given: RemoveRequest,
  hooks: RemovalHooks,
): Promise<RemovalResult> {
  const request = {
    ...given,
    drain: given.drain && {...given.drain, feed: readingOnce(given.drain.feed)},
  };
  const {selection, labels = []} = request;
  const {
    snapshot,
    plan: guarded,
    gone,
    choice,
  } = 'words' in selection
    ? await readAndPlan(session, selection, request)
    : await readAndChoose(session, selection, request);
  const forecast = await withDrain(guarded, snapshot, request);
  const shown = (one: Plan): Plan =>
    withLabels(choice ? {...withChoice(one, snapshot, choice), removeCommand: undefined} : one, snapshot, labels);
  const plan = {...forecast, groups: forecast.groups.map((removal) => ({...removal, plan: shown(removal.plan)}))};
  const named = plan.groups.flatMap((removal) => removal.named);
  const journal = openJournal(
    snapshot,
    named,
    namesOf(gone),
    plan.groups.map((removal) => removal.plan),
    hooks,
  );
  const operation = removalOperation(plan, request);
  const outcome = await runOperation(operation, {session, journal, hooks}, () => hooks.review(plan));
  const isAllGone = outcome.verdict === 'gone' && operation.steps.some(({type}) => type === 'remove-batch');
  return {
    ...resultOf(session, snapshot, named, journal, outcome),
    ...(isAllGone ? {message: `${listedWith(named, 'is', 'are')} gone, and no other Machine went.`} : {}),
    // The second look makes no new forecast, and no new choice.
    plans: plan.groups.map(
      (removal) =>
        (removal.plan.workload || choice || labels.length > 0 ? removal : (journal.underWay.get(removal) ?? removal))
          .plan,
    ),
    next: nextCommand(snapshot, plan, outcome.verdict, journal),
  };
}

/** Choosing and the forecast need the same workload. */
function readingOnce(feed: DrainFeed): DrainFeed {
  const worlds = new Map<string, Promise<DrainWorld>>();
  return (snapshot, member) => remember(worlds, familyOf(member), () => feed(snapshot, member));
}

interface Planned {
  readonly snapshot: Snapshot;
  readonly plan: RemovalPlan;
  readonly gone: readonly MachineWord[];
  readonly choice?: MachineChoice;
}

async function readAndChoose(
  session: Session,
  {target, choice: wanted}: FromGroup,
  request: RemoveRequest & RemovalRequest,
): Promise<Planned> {
  const {reader} = session;
  const snapshot = await reader.read({namespace: await reader.namespaceOf(target, session.namespace), target});
  const {group: found, focus} = resolveTarget(snapshot, target);
  if (focus)
    throw new UsageError(
      `A group is needed here, and ${target.name} is a Machine.`,
      'Name its group, such as md/NAME.',
    );
  const parent = parentOf(snapshot, found);
  if (parent)
    throw new UserError(
      `${targetName(parent)} owns the count of ${targetName(found)}.`,
      `Name ${targetName(parent)} instead.`,
    );
  const planFor = (named: readonly Machine[]): RemovalPlan =>
    planRemovalOfGroups(snapshot, new Map([[found, named]]), request);
  if (wanted === 'marked') {
    const keys = markKeysOf(snapshot, found).ofAnyRelease;
    const marked = machinesOf(snapshot, found).filter((machine) => isMarked(machine, keys));
    if (marked.length === 0)
      throw new UserError(
        `No Machine of ${targetName(found)} is marked. Nothing was written.`,
        'Mark some first, or name them.',
      );
    return {snapshot, plan: planFor(marked), gone: []};
  }
  const feed = hasPreferences(wanted) ? request.drain?.feed : undefined;
  const choice = chooseMachines(
    snapshot,
    found,
    {...wanted},
    feed && new Forecaster(await feed(snapshot, found), found),
  );
  return {snapshot, plan: planFor(choice.picks.map(({machine}) => machine)), gone: [], choice};
}

async function withDrain(plan: RemovalPlan, snapshot: Snapshot, {drain}: RemoveRequest): Promise<RemovalPlan> {
  if (!drain || plan.refusals.length > 0) return plan;
  const groups = plan.groups.filter(({named}) => named.length > 0).map(({group}) => group);
  return withDrainCheck(plan, snapshot, await forecastersFor(drain.feed, snapshot, groups), drain.check);
}

function nextCommand(snapshot: Snapshot, {groups}: RemovalPlan, verdict: Verdict, journal: Journal): string | null {
  if (verdict === 'diverged') return groups.map(({group}) => commandsFor(snapshot, group).explain(group)).join('; ');
  const isHalfDone = verdict === 'refused' && journal.counts.size > 0;
  if (!isHalfDone && !['failed', 'timed-out', 'interrupted'].includes(verdict)) return null;
  const rest = groups.flatMap((removal) => {
    const left = removal.named.filter(({uid}) => journal.progress.get(uid)?.state !== 'gone');
    // The count that was planned for a group which has changed since is no longer one that the user has seen.
    const isStale = isHalfDone && !journal.counts.has(removal) && !removal.batches;
    return left.length > 0
      ? [
          commandsFor(snapshot, removal.group).resumeRemoval(
            left,
            isStale ? removal.request.replicas : removal.count.to,
          ),
        ]
      : [];
  });
  return inSequence(rest) || null;
}

async function readAndPlan(
  session: Session,
  selection: MachineSelection,
  request: RemoveRequest & RemovalRequest,
): Promise<Planned> {
  const {reader, namespace} = session;
  const {snapshot: found, machines, unmatched: gone} = await select(session, selection);
  if (gone.length === 0) return {snapshot: found, plan: planRemoval(found, machines, request), gone};
  if (request.replicas === undefined) throw noSuchMachine(found, gone);

  // On a second run, a name that no longer exists counts as gone if the count has already fallen.
  const snapshot = machines.length > 0 ? found : await reader.read({namespace});
  const former = machines.length > 0 ? undefined : formerGroup(snapshot, gone);
  // A bare word that is no Machine's name can be a group's.
  const [word, another] = selection.words;
  if (word && !word.type && !another && selection.selector === undefined && groupsCalled(snapshot, word).length > 0)
    return readAndChoose(
      session,
      {target: word, choice: {replicas: request.replicas, balanceBy: [], keep: [], keepSelector: undefined}},
      request,
    );
  const emptied = former && planGroupRemoval(snapshot, former, [], request);
  const plan = emptied ? {groups: [emptied], refusals: emptied.refusals} : planRemoval(snapshot, machines, request);
  // Between two batches, it has still to fall for the Machines that are left.
  const [first] = plan.groups;
  const toFall = first && request.batch !== undefined ? first.named.length - first.leaving.length : 0;
  if (first?.count.from !== request.replicas && first?.count.from !== request.replicas + toFall)
    throw noSuchMachine(snapshot, gone);
  return {snapshot, plan, gone};
}
