import {commandsFor} from '../advice/commands.js';
import {readRecords} from '../kube/read/records.js';
import type {MachineSelection} from '../model/selection.js';
import type {Snapshot} from '../model/snapshot.js';
import {withReplacementDrainCheck} from '../operations/removal/drain-check.js';
import type {RemovalResult} from '../operations/removal/removal-result.js';
import {assignmentOf} from '../operations/replacement/errand.js';
import {planReplacement} from '../operations/replacement/replacement-plan.js';
import type {ReplacementPlan, ReplacementRequest} from '../operations/replacement/replacement.js';
import {replacementOperation, type Waiting} from '../operations/steps.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {namesOf} from '../util/collections.js';
import {listed} from '../util/words.js';
import {forecastersFor} from './forecast.js';
import type {RemoveRequest} from './remove.js';
import {openJournal, resultOf} from './result.js';
import {runOperation} from './runner.js';
import {select, type Session} from './session.js';
import type {RunHooks} from './step.js';

export interface ReplaceRequest extends ReplacementRequest, Waiting, Pick<RemoveRequest, 'drain'> {
  readonly selection: MachineSelection;
}

export interface ReplacementHooks extends RunHooks {
  /** Sees a plan that passed the guards and the server's dry run, and says whether to go ahead. */
  readonly review: (plan: ReplacementPlan) => Promise<boolean>;
  /** Sees the plan of a dry run, for which nobody is asked. */
  readonly onDryRun?: (plan: ReplacementPlan) => void;
}

/** Swaps exactly the named Machines for new ones, and leaves every count where it was. */
export async function replaceMachines(
  session: Session,
  request: ReplaceRequest,
  hooks: ReplacementHooks,
): Promise<RemovalResult> {
  const {snapshot, plan} = await readAndPlan(session, request);
  const named = plan.groups.flatMap((replacement) => replacement.named);
  const journal = openJournal(
    snapshot,
    named,
    plan.gone,
    plan.groups.map((one) => one.plan),
    hooks,
  );
  if (session.dryRun !== 'none' && plan.refusals.length === 0) hooks.onDryRun?.(plan);
  const outcome = await runOperation(replacementOperation(plan, request), {session, journal, hooks}, () =>
    hooks.review(plan),
  );
  const isDone = outcome.verdict === 'written';
  const all = [...plan.gone, ...namesOf(named)];
  const state =
    request.wait === 'gone'
      ? `${all.length === 1 ? 'was' : 'were'} replaced, and the count is where it began`
      : 'will be replaced. Not waiting to see the last batch go';
  const hasWritten = journal.writes.some(({state}) => state === 'done' || state === 'unknown');
  const canResume =
    ['failed', 'timed-out', 'interrupted'].includes(outcome.verdict) || (outcome.verdict === 'refused' && hasWritten);
  const commands = commandsFor(snapshot, session);
  const overview = plan.groups.map(({group}) => commandsFor(snapshot, group).explain(group)).join('; ');
  return {
    ...resultOf(session, snapshot, named, journal, outcome),
    ...(isDone
      ? {
          verdict: request.wait === 'none' ? 'written' : request.wait,
          message: all.length > 0 ? `${listed(all)} ${state}.` : 'The replacement is finished.',
        }
      : {}),
    plans: plan.groups.map((replacement) => replacement.plan),
    next: outcome.verdict === 'diverged' ? overview : canResume ? commands.resumeReplacement(request.selection) : null,
    operation: 'replace',
    successors: journal.successors,
    backOut: journal.backOut ?? null,
  };
}

async function readAndPlan(
  session: Session,
  request: ReplaceRequest,
): Promise<{snapshot: Snapshot; plan: ReplacementPlan}> {
  const {reader, namespace} = session;
  const {selection, drain} = request;
  const {snapshot, ...selected} = await select(session, {...selection, findsNotes: true});
  const records = selected.unmatched.length > 0 ? await readRecords(reader.client, namespace) : [];
  const replaced = (Array.isArray(records) ? records : [])
    .filter(({operation}) => operation === 'replace')
    .flatMap(({machines}) => machines);
  const assignment = assignmentOf(
    snapshot,
    selection,
    selected,
    replaced.flatMap(({name, node}) => [name, node ?? name]),
  );
  if (assignment.unknown.length > 0) throw noSuchMachine(snapshot, assignment.unknown);
  const plan = planReplacement(snapshot, assignment, {...request});
  if (!drain || plan.refusals.length > 0) return {snapshot, plan};
  const groups = plan.groups.filter(({named}) => named.length > 0).map(({group}) => group);
  return {
    snapshot,
    plan: withReplacementDrainCheck(plan, await forecastersFor(drain.feed, snapshot, groups), drain.check),
  };
}
