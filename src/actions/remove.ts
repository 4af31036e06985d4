import {commandsFor, inSequence, type Commands} from '../advice/commands.js';
import {Inventory} from '../model/inventory.js';
import type {MachineSelection, MachineWord} from '../model/selection.js';
import type {DrainFeed} from '../model/workload.js';
import {formerGroup} from '../operations/removal/already-gone.js';
import {withDrainCheck, type DrainCheck} from '../operations/removal/drain-check.js';
import {planGroupRemoval, planRemoval, type RemovalPlan} from '../operations/removal/removal-plan.js';
import type {RemovalResult, Verdict} from '../operations/removal/removal-result.js';
import type {RemovalRequest} from '../operations/removal/removal.js';
import {removalOperation, type WatchStep} from '../operations/steps.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {API_VERSION} from '../plan/types.js';
import {forecastersFor} from './forecast.js';
import {Journal} from './journal.js';
import {runOperation} from './runner.js';
import {select, type Session} from './session.js';
import type {RunHooks} from './step.js';

export interface RemoveRequest extends Omit<RemovalRequest, 'capiVersion'>, Pick<WatchStep, 'wait' | 'timeout'> {
  readonly selection: MachineSelection;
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
  request: RemoveRequest,
  hooks: RemovalHooks,
): Promise<RemovalResult> {
  const {
    inventory,
    plan: guarded,
    gone,
  } = await readAndPlan(session, request.selection, {...request, capiVersion: session.capiVersion});
  const plan = await withDrain(guarded, inventory, request, session);
  const journal = new Journal(hooks.onWrite);
  for (const {uid, drain} of plan.groups.flatMap((removal) => removal.plan.machines))
    if (drain) journal.forecasts.set(uid, drain);
  for (const {name} of gone) journal.progress.set(name, {name, uid: null, state: 'gone', phase: null, heldBy: null});
  journal.observe(
    inventory,
    plan.groups.flatMap(({named}) => named),
  );

  const {
    verdict,
    message,
    refusals = [],
  } = await runOperation(removalOperation(plan, request), {session, journal, hooks}, () => hooks.review(plan));
  return {
    apiVersion: API_VERSION,
    kind: 'RemovalResult',
    dryRun: session.dryRun,
    connection: inventory.snapshot.origin.description,
    namespace: session.namespace,
    verdict,
    message,
    // The second look makes no new forecast.
    plans: plan.groups.map(
      (removal) => (removal.plan.workload ? removal : (journal.underWay.get(removal) ?? removal)).plan,
    ),
    refusals,
    writes: journal.writes,
    machines: [...journal.progress.values()],
    next: nextCommand(commandsFor(inventory, session), plan, verdict, journal),
  };
}

async function withDrain(
  plan: RemovalPlan,
  inventory: Inventory,
  {drain}: RemoveRequest,
  {capiVersion}: Session,
): Promise<RemovalPlan> {
  if (!drain || plan.refusals.length > 0) return plan;
  const groups = plan.groups.filter(({named}) => named.length > 0).map(({group}) => group);
  return withDrainCheck(plan, inventory, await forecastersFor(drain.feed, inventory, groups, capiVersion), drain.check);
}

function nextCommand(commands: Commands, {groups}: RemovalPlan, verdict: Verdict, journal: Journal): string | null {
  if (verdict === 'diverged') return groups.map(({group}) => commands.explain(group)).join('; ');
  const isHalfDone = verdict === 'refused' && journal.counts.size > 0;
  if (!isHalfDone && !['failed', 'timed-out', 'interrupted'].includes(verdict)) return null;
  const rest = groups.flatMap((removal) => {
    const left = removal.named.filter(({uid}) => journal.progress.get(uid)?.state !== 'gone');
    // The count that was planned for a group which has changed since is no longer one that the user has seen.
    const isStale = isHalfDone && !journal.counts.has(removal);
    return left.length > 0 ? [commands.resumeRemoval(left, isStale ? removal.request.replicas : removal.count.to)] : [];
  });
  return inSequence(rest) || null;
}

async function readAndPlan(
  session: Session,
  selection: MachineSelection,
  request: RemovalRequest,
): Promise<{inventory: Inventory; plan: RemovalPlan; gone: readonly MachineWord[]}> {
  const {reader, namespace, capiCluster} = session;
  const {inventory: found, machines, unmatched: gone} = await select(session, selection);
  if (gone.length === 0) return {inventory: found, plan: planRemoval(found, machines, request), gone};
  if (request.replicas === undefined) throw noSuchMachine(found, gone, capiCluster);

  // On a second run, a name that no longer exists counts as gone if the count has already fallen.
  const inventory = machines.length > 0 ? found : new Inventory(await reader.read({namespace, capiCluster}));
  const former = machines.length > 0 ? undefined : formerGroup(inventory, gone, capiCluster);
  const emptied = former && planGroupRemoval(inventory, former, [], request);
  const plan = emptied ? {groups: [emptied], refusals: emptied.refusals} : planRemoval(inventory, machines, request);
  if (plan.groups[0]?.count.from !== request.replicas) throw noSuchMachine(inventory, gone, capiCluster);
  return {inventory, plan, gone};
}
