import {commandsFor, inSequence} from '../../advice/commands.js';
import {Inventory} from '../../model/inventory.js';
import type {MachineSelection, MachineWord} from '../../model/selection.js';
import {formerGroup} from '../../operations/removal/already-gone.js';
import {
  planGroupRemoval,
  planRemoval,
  writeCount,
  type GroupRemoval,
  type RemovalPlan,
  type RemovalRequest,
} from '../../operations/removal/removal-plan.js';
import type {MachineProgress, RemovalResult, Verdict, Wait, Write} from '../../operations/removal/removal-result.js';
import {progressOf} from '../../operations/removal/second-look.js';
import {changeToMake, plannedWrites} from '../../operations/removal/writes.js';
import {noSuchMachine} from '../../plan/targets/resolve-machines.js';
import {API_VERSION} from '../../plan/types.js';
import {UserError} from '../../util/errors.js';
import {listed, listedWith} from '../../util/words.js';
import {select, type Session} from '../session.js';
import {GroupWriter} from './group-writer.js';
import {Journal, Stop} from './journal.js';
import {verify, type OnProgress} from './verify.js';

export interface RemovalOrder extends Omit<RemovalRequest, 'capiVersion'> {
  readonly selection: MachineSelection;
  readonly wait: Wait;
  /** For the wait, in milliseconds. */
  readonly timeout: number | undefined;
}

export interface RemovalHooks {
  /** Sees a plan that passed the guards and the server's dry run, and says whether to go ahead. */
  readonly review: (plan: RemovalPlan) => Promise<boolean>;
  readonly onWrite?: (write: Write) => void;
  /** The writes are over. `changes` are those left to someone else. */
  readonly onWritten?: (changes: readonly string[]) => void;
  readonly onProgress?: OnProgress;
}

/** Marks, lowers the count where it is owned, and verifies that exactly the named Machines go. */
export async function removeMachines(
  session: Session,
  order: RemovalOrder,
  hooks: RemovalHooks,
): Promise<RemovalResult> {
  const request = {...order, capiVersion: session.capiVersion};
  const {inventory, plan, gone} = await readAndPlan(session, order.selection, request);
  const journal = new Journal(hooks.onWrite);
  for (const removal of plan.groups) {
    for (const write of plannedWrites(removal))
      journal.record(write, write.operation === 'scale' ? removal.group.name : undefined);
  }
  const goneBefore = gone.map(({name}): MachineProgress => ({
    name,
    uid: null,
    state: 'gone',
    phase: null,
    heldBy: null,
  }));
  let machines: readonly MachineProgress[] = plan.groups.flatMap(({named}) =>
    named.map((machine) => progressOf(inventory, machine)),
  );
  let plans = plan.groups.map((removal) => removal.plan);
  let deadline: AbortSignal | undefined;

  const run = async (): Promise<Stop> => {
    if (plan.refusals.length > 0) return new Stop('refused', 'Nothing was written.', plan.refusals);
    const writers = plan.groups.map((removal) => ({
      removal,
      writer: new GroupWriter(session, removal, request, journal),
    }));
    if (session.dryRun !== 'client') for (const {writer} of writers) await writer.rehearse();
    if (session.dryRun !== 'none')
      return new Stop('dry-run', `The guards pass. Nothing was written (${session.dryRun} dry run).`);
    if (!(await hooks.review(plan))) return new Stop('declined', 'Nothing was written.');

    const underWay: GroupRemoval[] = [];
    for (const {removal, writer} of writers) underWay.push(writeCount(removal) > 0 ? await writer.carryOut() : removal);
    plans = underWay.map((removal) => removal.plan);
    hooks.onWritten?.(order.noScale ? underWay.flatMap((removal) => changeToMake(removal) ?? []) : []);
    if (order.wait === 'none')
      return new Stop('written', `Not waiting to see that ${listedWith([...goneBefore, ...machines], 'goes', 'go')}.`);

    deadline = order.timeout ? AbortSignal.timeout(order.timeout) : undefined;
    const signal = AbortSignal.any([session.signal ?? [], deadline ?? []].flat());
    await verify({...session, signal}, underWay, request, order.wait, (latest, problem) => {
      machines = latest;
      hooks.onProgress?.(latest, problem);
    });
    const outcome =
      order.wait === 'gone' ? 'gone, and no other Machine went' : 'being deleted, and no other Machine is';
    return new Stop(order.wait, `${listedWith([...goneBefore, ...machines], 'is', 'are')} ${outcome}.`);
  };

  const {verdict, message, refusals} = await run().catch((error: unknown) => {
    if (error instanceof Stop && error.verdict !== 'interrupted') return error;
    if (session.signal?.aborted) return new Stop('interrupted', 'Interrupted.');
    if (deadline?.aborted) return new Stop('timed-out', `Timed out: ${describeWait(machines, order.noScale)}.`);
    if (error instanceof UserError) return new Stop('failed', `${error.message} ${error.nextStep}`.trim());
    throw error;
  });
  return {
    apiVersion: API_VERSION,
    kind: 'RemovalResult',
    dryRun: session.dryRun,
    connection: inventory.snapshot.origin.description,
    namespace: session.namespace,
    verdict,
    message,
    plans,
    refusals,
    writes: journal.writes,
    machines: [...goneBefore, ...machines],
    next: nextCommand(inventory, plan, verdict),
  };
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

function describeWait(machines: readonly MachineProgress[], noScale: boolean): string {
  const problems = machines.flatMap(({name, state, heldBy}) => {
    if (state === 'gone') return [];
    if (state === 'waiting') return [`${name} has not been picked yet`];
    return [heldBy ? `${name} is held up by ${heldBy}` : `${name} is still being deleted`];
  });
  return listed(problems) || (noScale ? 'the count has not been lowered' : 'the outcome could not be confirmed');
}

function nextCommand(inventory: Inventory, {groups}: RemovalPlan, verdict: Verdict): string | null {
  if (verdict === 'diverged') return groups.map(({group}) => commandsFor(inventory, group).explain(group)).join('; ');
  if (!['failed', 'timed-out', 'interrupted'].includes(verdict)) return null;
  const commands = groups
    .filter(({named}) => named.length > 0)
    .map(({group, named, count}) => commandsFor(inventory, group).resumeRemoval(named, count.to));
  return inSequence(commands) || null;
}
