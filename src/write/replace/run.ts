import {suggest} from '../../model/suggestions.js';
import type {MachineSelection} from '../../model/targets.js';
import {noSuchMachine} from '../../plan/targets/resolve-machines.js';
import {readRecords} from '../../read/cluster/listings.js';
import {namesOf} from '../../util/collections.js';
import {listed} from '../../util/words.js';
import {caveatOf} from '../drain-check.js';
import {runWrite, wasCutShort, type WriteResult} from '../runner.js';
import {type Drains, readAndCheckDrains, select, type Session} from '../session.js';
import type {RunHooks} from '../step.js';
import type {Waiting, WritePlan} from '../write-plan.js';
import {planReplace} from './plan.js';
import type {ReplacementRequest} from './replacement.js';
import {resumeStateOf} from './resume.js';

export interface ReplaceRequest extends ReplacementRequest, Waiting, Drains {
  readonly selection: MachineSelection;
}

/** Swaps exactly the named Machines for new ones, and leaves every count where it was. */
export async function replaceMachines(
  session: Session,
  request: ReplaceRequest,
  hooks: RunHooks,
): Promise<WriteResult> {
  const {wait, selection} = request;
  const result = await runWrite(await readAndCheckDrains(await readAndPlan(session, request), request), session, hooks);
  const {plan, verdict, journal} = result;
  if (verdict === 'written') {
    const all = [...plan.gone, ...namesOf(plan.named)];
    const state =
      wait === 'gone'
        ? `${all.length === 1 ? 'was' : 'were'} replaced, and the count is where it began`
        : 'will be replaced. Not waiting to see the last batch go';
    const message = all.length > 0 ? `${listed(all)} ${state}.` : 'The replacement is finished.';
    return {...result, verdict: wait === 'none' ? 'written' : wait, message: message + caveatOf(plan)};
  }
  const hasWritten = journal.writes.some(({state}) => state === 'done' || state === 'unknown');
  if (!wasCutShort(result) && !(verdict === 'refused' && hasWritten)) return result;
  // The same words again. The notes tell a second run what is left.
  const typed = [
    ...selection.words.map((word) => word.typed),
    ...(selection.selector === undefined ? [] : [`--selector=${selection.selector}`]),
  ];
  return {...result, next: suggest('replace', [], {role: 'carries-on', namespace: session.namespace, typed})};
}

async function readAndPlan(session: Session, request: ReplaceRequest): Promise<WritePlan> {
  const {selection} = request;
  const {snapshot, ...selected} = await select(session, {...selection, findsNotes: true});
  const records = selected.unmatched.length > 0 ? await readRecords(session.reader.client, session.namespace) : [];
  const replaced = (Array.isArray(records) ? records : [])
    .filter(({operation}) => operation === 'replace')
    .flatMap(({machines}) => machines.flatMap(({name, node}) => [name, node ?? name]));
  const resumeState = resumeStateOf(snapshot, selection, selected, replaced);
  if (resumeState.unknown.length > 0) throw noSuchMachine(snapshot, resumeState.unknown);
  return planReplace(snapshot, resumeState, request);
}
