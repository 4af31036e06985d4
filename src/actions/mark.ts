import {commandsFor} from '../advice/commands.js';
import {machinesOf} from '../controllers/groups.js';
import {Inventory} from '../model/inventory.js';
import type {Machine} from '../model/objects.js';
import type {MachineSelection} from '../model/selection.js';
import type {Target} from '../model/target.js';
import {isWrite} from '../operations/marks/edits.js';
import {editsFor, outlookOf, planMarks, type MarkPlan, type MarkRequest} from '../operations/marks/mark-plan.js';
import type {MachineResult, MarkResult} from '../operations/marks/mark-result.js';
import type {Verdict} from '../operations/removal/removal-result.js';
import {markingOperation} from '../operations/steps.js';
import {planGroup} from '../plan/plan-group.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {resolveTarget} from '../plan/targets/resolve.js';
import {API_VERSION} from '../plan/types.js';
import {UsageError} from '../util/errors.js';
import {Journal} from './journal.js';
import {runOperation} from './runner.js';
import {select, type Session} from './session.js';
import type {RunHooks} from './step.js';
import {isUnfinished, ReplacedMachine, type MarkOutcome} from './write-mark.js';

export interface ChangeMarksRequest extends Omit<MarkRequest, 'capiVersion'> {
  /** A target stands for every marked Machine of that group. */
  readonly selection: MachineSelection | Target;
}

export interface MarkHooks extends Pick<RunHooks, 'onMarks'> {
  /** Sees the plan before any write, and says whether to go ahead. */
  readonly review: (plan: MarkPlan) => Promise<boolean>;
  /** Sees the plan of a dry run, for which nobody is asked. */
  readonly onDryRun?: (plan: MarkPlan) => void;
}

const VERDICTS: Partial<Record<Verdict, MarkResult['verdict']>> = {
  written: 'done',
  'dry-run': 'done',
  declined: 'declined',
  refused: 'refused',
  interrupted: 'interrupted',
};

export async function changeMarks(
  session: Session,
  {operation, selection, reason}: ChangeMarksRequest,
  hooks: MarkHooks,
): Promise<MarkResult> {
  const {capiVersion, capiCluster} = session;
  const request = {operation, reason, capiVersion};
  const {inventory, machines} =
    'words' in selection ? await readNamed(session, selection) : await readMarked(session, selection);
  const plan = planMarks(inventory, machines, request);
  if (session.dryRun !== 'none' && plan.refusals.length === 0) hooks.onDryRun?.(plan);
  const journal = new Journal();
  const {verdict} = await runOperation(markingOperation(plan), {session, journal, hooks}, () => hooks.review(plan));

  const outcomes = [...journal.marks.values()];
  const repeatable = outcomes
    .filter((one) => isUnfinished(one) && !(one.error instanceof ReplacedMachine))
    .map(({machine}) => machine);
  const finished = outcomes.filter((outcome) => !isUnfinished(outcome)).map(({machine}) => machine);
  const isAsPlanned = ['refused', 'declined', 'dry-run'].includes(verdict);
  const outlook = isAsPlanned
    ? plan
    : outlookOf(inventory.assuming(outcomes.map(({machine}) => machine)), finished, request);
  // A group that had no marks to clear still has a ranking to show.
  const untouched =
    'words' in selection || machines.length > 0
      ? []
      : [
          planGroup(inventory, resolveTarget(inventory, selection, capiCluster).group, {
            capiVersion,
            toleratesIncomplete: true,
          }),
        ];
  return {
    apiVersion: API_VERSION,
    kind: 'MarkResult',
    operation,
    dryRun: session.dryRun,
    connection: inventory.snapshot.origin.description,
    namespace: session.namespace,
    verdict: VERDICTS[verdict] ?? 'failed',
    machines: outcomes.map(toMachineResult),
    plans: [...outlook.plans, ...untouched],
    findings: verdict === 'refused' ? plan.refusals : [...plan.risks, ...outlook.findings],
    next:
      repeatable.length > 0 && verdict !== 'refused'
        ? commandsFor(inventory, session).write(operation, repeatable)
        : null,
  };
}

function toMachineResult({machine: {name, uid}, result, mark, error, mayHaveLanded}: MarkOutcome): MachineResult {
  const doubt = mayHaveLanded ? ' The write may have landed.' : '';
  return {name, uid, result, mark, error: error ? `${error.message}${doubt} ${error.nextStep}` : null};
}

interface Chosen {
  readonly inventory: Inventory;
  readonly machines: readonly Machine[];
}

async function readNamed(session: Session, selection: MachineSelection): Promise<Chosen> {
  // A mark can be set by someone who may only get that Machine. They are then asked, as its group cannot be ranked.
  const {inventory, machines, unmatched} = await select(session, {...selection, needsNoRanking: true});
  if (unmatched.length > 0) throw noSuchMachine(inventory, unmatched, session.capiCluster);
  return {inventory, machines};
}

async function readMarked({reader, namespace, capiCluster, capiVersion}: Session, target: Target): Promise<Chosen> {
  const inventory = new Inventory(await reader.read({namespace, capiCluster, target}));
  const {group, focus} = resolveTarget(inventory, target, capiCluster);
  if (focus)
    throw new UsageError(
      `--all takes one group, and ${target.name} is a Machine.`,
      'Leave out --all, or name the group.',
    );
  const edits = editsFor(inventory, machinesOf(inventory, group), {operation: 'unmark', capiVersion});
  return {inventory, machines: edits.filter(isWrite).map(({machine}) => machine)};
}
