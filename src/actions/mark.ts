import {writeInEach} from '../advice/commands.js';
import type {Finding} from '../model/findings.js';
import type {Machine} from '../model/objects.js';
import type {MachineSelection} from '../model/selection.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import {isWrite} from '../operations/marks/edits.js';
import {editsFor, type MarkPlan, type MarkRequest, outlookOf, planMarks} from '../operations/marks/mark-plan.js';
import type {MachineResult, MarkResult} from '../operations/marks/mark-result.js';
import {staleAmong} from '../operations/marks/stale.js';
import type {Verdict} from '../operations/removal/removal-result.js';
import {markingOperation} from '../operations/steps.js';
import {planGroup} from '../plan/plan-group.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {resolveTarget} from '../plan/targets/resolve.js';
import {machinesInScope} from '../plan/targets/scope.js';
import {API_VERSION} from '../plan/types.js';
import {UsageError} from '../util/errors.js';
import {Journal} from './journal.js';
import {runOperation} from './runner.js';
import {namespaceOfResult, select, type Session} from './session.js';
import type {RunHooks} from './step.js';
import {isUnfinished, type MarkOutcome, ReplacedMachine} from './write-mark.js';

/** Every marked Machine of a group, or without one of the namespace. */
export interface MarkedMachines {
  readonly target: Target | undefined;
  /** In milliseconds. A mark of unknown age is then left alone. */
  readonly olderThan?: number | undefined;
}

export interface ChangeMarksRequest extends MarkRequest {
  readonly selection: MachineSelection | MarkedMachines;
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
  const request = {operation, reason};
  const {
    snapshot,
    machines,
    spared = [],
  } = 'words' in selection ? await readNamed(session, selection) : await readMarked(session, selection);
  const plan = planMarks(snapshot, machines, request);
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
    : outlookOf(snapshot.assuming(outcomes.map(({machine}) => machine)), finished, request);
  // A group that had no marks to clear still has a ranking to show.
  const untouched =
    'words' in selection || !selection.target || machines.length > 0
      ? []
      : [
          planGroup(snapshot, resolveTarget(snapshot, selection.target).group, {
            toleratesIncomplete: true,
          }),
        ];
  return {
    apiVersion: API_VERSION,
    kind: 'MarkResult',
    operation,
    dryRun: session.dryRun,
    connection: snapshot.origin.description,
    namespace: namespaceOfResult(session, machines),
    verdict: VERDICTS[verdict] ?? 'failed',
    machines: outcomes.map(toMachineResult),
    plans: [...outlook.plans, ...untouched],
    findings: verdict === 'refused' ? plan.refusals : [...plan.risks, ...outlook.findings, ...spared],
    next: repeatable.length > 0 && verdict !== 'refused' ? writeInEach(snapshot, operation, repeatable) : null,
  };
}

function toMachineResult({
  machine: {namespace, name, uid},
  result,
  mark,
  error,
  mayHaveLanded,
}: MarkOutcome): MachineResult {
  const doubt = mayHaveLanded ? ' The write may have landed.' : '';
  return {name, namespace, uid, result, mark, error: error ? `${error.message}${doubt} ${error.nextStep}` : null};
}

interface Chosen {
  readonly snapshot: Snapshot;
  readonly machines: readonly Machine[];
  readonly spared?: readonly Finding[];
}

async function readNamed(session: Session, selection: MachineSelection): Promise<Chosen> {
  // A mark can be set by someone who may only get that Machine. They are then asked, as its group cannot be ranked.
  const {snapshot, machines, unmatched} = await select(session, {...selection, needsNoRanking: true});
  if (unmatched.length > 0) throw noSuchMachine(snapshot, unmatched);
  return {snapshot, machines};
}

async function readMarked({reader, namespace}: Session, {target, olderThan}: MarkedMachines): Promise<Chosen> {
  const snapshot = await reader.read({namespace, target});
  const focus = target && resolveTarget(snapshot, target).focus;
  if (focus)
    throw new UsageError(
      `A group is needed here, and ${target.name} is a Machine.`,
      'Name its group, or leave out --all and --older-than.',
    );
  const {machines} = machinesInScope(snapshot, {target}, 'marks');
  const edits = editsFor(snapshot, machines, {operation: 'unmark'}).filter(isWrite);
  return olderThan === undefined
    ? {snapshot, machines: edits.map(({machine}) => machine)}
    : {snapshot, ...staleAmong(snapshot, edits, olderThan)};
}
