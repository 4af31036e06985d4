import pMap from 'p-map';
import {commandsFor} from '../advice/commands.js';
import {machinesOf} from '../controllers/groups.js';
import {Inventory} from '../model/inventory.js';
import type {Machine} from '../model/objects.js';
import type {MachineSelection} from '../model/selection.js';
import type {Target} from '../model/target.js';
import {isWrite, type MarkEdit, type MarkOperation} from '../operations/marks/edits.js';
import {editsFor, outlookOf, planMarks, type MarkPlan} from '../operations/marks/mark-plan.js';
import type {MarkResult} from '../operations/marks/mark-result.js';
import {planGroup} from '../plan/plan-group.js';
import {noSuchMachine} from '../plan/targets/resolve-machines.js';
import {resolveTarget} from '../plan/targets/resolve.js';
import {API_VERSION} from '../plan/types.js';
import {select, type Session} from './session.js';
import {ReplacedMachine, unwritten, writeMark, type MarkOutcome} from './write-mark.js';

export interface MarkingRequest {
  readonly operation: MarkOperation;
  /** A target stands for every marked Machine of that group. */
  readonly subject: MachineSelection | Target;
  readonly reason?: string | undefined;
}

export interface MarkHooks {
  /** Sees the plan before any write, and says whether to go ahead. */
  readonly review: (plan: MarkPlan) => Promise<boolean>;
  readonly onProgress?: (done: number, total: number) => void;
}

const CONCURRENT_WRITES = 5;

export async function changeMarks(
  session: Session,
  {operation, subject, reason}: MarkingRequest,
  hooks: MarkHooks,
): Promise<MarkResult> {
  const {capiVersion, capiCluster} = session;
  const request = {operation, reason, capiVersion};
  const {inventory, machines} =
    'words' in subject ? await readNamed(session, subject) : await readMarked(session, subject);
  const plan = planMarks(inventory, machines, request);
  const isApproved = await hooks.review(plan);
  const outcomes = isApproved
    ? await writeMarks(session, operation, plan.edits, hooks.onProgress)
    : plan.edits.map((edit) => unwritten(operation, edit));

  const unfinished = outcomes.filter(({result}) => result === 'failed' || result === 'not-attempted');
  const repeatable = unfinished.filter(({error}) => !(error instanceof ReplacedMachine)).map(({machine}) => machine);
  const finished = outcomes.filter((outcome) => !unfinished.includes(outcome)).map(({machine}) => machine);
  const after = inventory.assuming(outcomes.map(({machine}) => machine));
  const outlook = isApproved ? outlookOf(after, finished, request) : plan;
  // A group that had no marks to clear still has a ranking to show.
  const untouched =
    'words' in subject || machines.length > 0
      ? []
      : [planGroup(after, resolveTarget(after, subject, capiCluster).group, {capiVersion, toleratesIncomplete: true})];

  return {
    apiVersion: API_VERSION,
    kind: 'MarkResult',
    operation,
    dryRun: session.dryRun,
    connection: inventory.snapshot.origin.description,
    namespace: session.namespace,
    verdict: !isApproved
      ? 'declined'
      : unfinished.length === 0
        ? 'done'
        : session.signal?.aborted
          ? 'interrupted'
          : 'failed',
    machines: outcomes.map(({machine: {name, uid}, result, mark, error, mayHaveLanded}) => ({
      ...{name, uid, result, mark},
      error: error ? `${error.message}${mayHaveLanded ? ' The write may have landed.' : ''} ${error.nextStep}` : null,
    })),
    plans: [...outlook.plans, ...untouched],
    findings: [...plan.risks, ...outlook.findings],
    next: repeatable.length > 0 ? commandsFor(inventory, session).write(operation, repeatable) : null,
  };
}

export function writeMarks(
  session: Session,
  operation: MarkOperation,
  edits: readonly MarkEdit[],
  onProgress?: MarkHooks['onProgress'],
): Promise<MarkOutcome[]> {
  let done = 0;
  const write = async (edit: MarkEdit): Promise<MarkOutcome> => {
    const outcome = session.signal?.aborted ? unwritten(operation, edit) : await writeMark(session, operation, edit);
    onProgress?.(++done, edits.length);
    return outcome;
  };
  return pMap(edits, write, {concurrency: CONCURRENT_WRITES});
}

interface Chosen {
  readonly inventory: Inventory;
  readonly machines: readonly Machine[];
}

async function readNamed(session: Session, selection: MachineSelection): Promise<Chosen> {
  const {inventory, machines, unmatched} = await select(session, selection);
  if (unmatched.length > 0) throw noSuchMachine(inventory, unmatched, session.capiCluster);
  return {inventory, machines};
}

async function readMarked({reader, namespace, capiCluster, capiVersion}: Session, target: Target): Promise<Chosen> {
  const inventory = new Inventory(await reader.read({namespace, capiCluster, target}));
  const {group} = resolveTarget(inventory, target, capiCluster);
  const edits = editsFor(inventory, machinesOf(inventory, group), {operation: 'unmark', capiVersion});
  return {inventory, machines: edits.filter(isWrite).map(({machine}) => machine)};
}
