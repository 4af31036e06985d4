import type {Finding} from '../../model/findings.js';
import type {Group, Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggestInEach} from '../../model/suggestions.js';
import type {MachineSelection, Target} from '../../model/targets.js';
import {planGroup} from '../../plan/plan-group.js';
import {machinesInScope, noSuchMachine} from '../../plan/targets/resolve-machines.js';
import {resolveTarget} from '../../plan/targets/resolve.js';
import {remember} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {runWrite, type WriteResult} from '../runner.js';
import {select, type Session} from '../session.js';
import type {RunHooks} from '../step.js';
import {editsFor, isWrite, type MarkRequest} from './annotations.js';
import {afterMarking, planMarks, staleAmong} from './plan.js';
import {isUnfinished, type MarkOutcome, ReplacedMachine, unwritten} from './steps/write-marks.js';

/** Every marked Machine of a group, or without one of the namespace. */
export interface MarkedMachines {
  readonly target: Target | undefined;
  /** In milliseconds. A mark of unknown age is then left alone. */
  readonly olderThan?: number | undefined;
}

export interface ChangeMarksRequest extends MarkRequest {
  readonly selection: MachineSelection | MarkedMachines;
}

/** The result's Plans show the marks as they really are afterwards. */
export async function changeMarks(
  session: Session,
  request: ChangeMarksRequest,
  hooks: RunHooks,
): Promise<WriteResult> {
  const {operation, selection} = request;
  const {
    snapshot,
    machines,
    spared = [],
    emptyGroup,
  } = 'words' in selection ? await readNamed(session, selection) : await readMarked(session, selection);
  const result = await runWrite(planMarks(snapshot, machines, request), session, hooks);
  const {plan, verdict, journal} = result;

  for (const edit of editsFor(snapshot, machines, request))
    remember(journal.marks, edit.machine.uid, () => unwritten(operation, edit));
  const outcomes = [...journal.marks.values()];
  const machinesThat = (test: (outcome: MarkOutcome) => boolean): Machine[] =>
    outcomes.filter(test).map(({machine}) => machine);
  const {plans, findings} = ['refused', 'declined', 'dry-run'].includes(verdict)
    ? plan
    : afterMarking(
        snapshot.assuming(machinesThat(() => true)),
        machinesThat((one) => !isUnfinished(one)),
        request,
        verdict === 'written',
      );
  const untouched = emptyGroup ? [planGroup(snapshot, emptyGroup, {subject: 'write', toleratesIncomplete: true})] : [];
  const repeatable = machinesThat((one) => isUnfinished(one) && !(one.error instanceof ReplacedMachine));
  return {
    ...result,
    plan: {...plan, plans: [...plans, ...untouched], findings: [...findings, ...spared]},
    next: verdict === 'refused' ? undefined : suggestInEach(operation, repeatable),
  };
}

interface Chosen {
  readonly snapshot: Snapshot;
  readonly machines: readonly Machine[];
  readonly spared?: readonly Finding[];
  /** A group that had no marks to clear still has a ranking to show. */
  readonly emptyGroup?: Group | undefined;
}

async function readNamed(session: Session, selection: MachineSelection): Promise<Chosen> {
  // A mark can be set by someone who may only get that Machine. They are then asked, as its group cannot be ranked.
  const {snapshot, machines, unmatched} = await select(session, {...selection, needsNoRanking: true});
  if (unmatched.length > 0) throw noSuchMachine(snapshot, unmatched);
  return {snapshot, machines};
}

async function readMarked({reader, namespace}: Session, {target, olderThan}: MarkedMachines): Promise<Chosen> {
  const snapshot = await reader.read({namespace, target});
  const {group, focus} = target ? resolveTarget(snapshot, target) : {};
  if (focus)
    throw new UsageError(
      `A group is needed here, and ${target?.name ?? ''} is a Machine.`,
      'Name its group, or leave out --all and --older-than.',
    );
  const edits = editsFor(snapshot, machinesInScope(snapshot, {target}, 'marks').machines, {operation: 'unmark'}).filter(
    isWrite,
  );
  const chosen =
    olderThan === undefined ? {machines: edits.map(({machine}) => machine)} : staleAmong(snapshot, edits, olderThan);
  return {snapshot, ...chosen, emptyGroup: chosen.machines.length === 0 ? group : undefined};
}
