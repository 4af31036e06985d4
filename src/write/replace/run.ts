import {targetName} from '../../model/kinds.js';
import {suggest} from '../../model/suggestions.js';
import type {MachineSelection} from '../../model/targets.js';
import {countFieldOf} from '../../owners/ownership.js';
import {noSuchMachine} from '../../plan/targets/resolve-machines.js';
import {namesOf} from '../../util/collections.js';
import {listed} from '../../util/words.js';
import {planWithDeletionTried} from '../delete-machines.js';
import {caveatOf} from '../drain-check.js';
import {runWrite, wasCutShort, type WriteResult} from '../runner.js';
import {type Drains, readAndCheckDrains, recordedMachines, select, type Session} from '../session.js';
import type {RunHooks} from '../step.js';
import {replacementsIn, type Waiting, type WritePlan} from '../write-plan.js';
import {checkTemplates, withControlPlanes} from './steps/creation-reads.js';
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
  const guarded = await planWithDeletionTried(session, request, (terms) => readAndPlan(session, terms));
  const result = await runWrite(await readAndCheckDrains(guarded, request), session, hooks);
  const {plan, verdict, journal} = result;
  if (verdict === 'written') {
    const all = [...plan.gone, ...namesOf(plan.named)];
    const state =
      wait === 'gone'
        ? `${all.length === 1 ? 'was' : 'were'} replaced${await countsNow(session, plan)}`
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

/** Ends the sentence "They were replaced". It says nothing of a count that it could not read. */
async function countsNow({reader}: Session, plan: WritePlan): Promise<string> {
  const changes = [];
  for (const {group: old, replicas} of replacementsIn(plan)) {
    const snapshot = await reader.readAgain(old).catch(() => undefined);
    const group = snapshot?.find(old);
    if (!snapshot || !group) return '';
    const count = countFieldOf(snapshot, group)?.replicas ?? group.replicas;
    if (count !== replicas) changes.push(`the count of ${targetName(group)} from ${replicas} to ${count}`);
  }
  if (changes.length > 0) return `. Meanwhile someone else changed ${listed(changes)}`;
  return replacementsIn(plan).length > 0 ? ', and the count is where it began' : '';
}

async function readAndPlan(session: Session, request: ReplaceRequest): Promise<WritePlan> {
  const {selection} = request;
  const {snapshot: found, ...selected} = await select(session, {...selection, findsNotes: true});
  const areAllNames = selection.words.every(({name}) => selected.machines.some((machine) => machine.name === name));
  const [replaced, snapshot] = await Promise.all([
    areAllNames ? [] : recordedMachines(session, 'replace'),
    withControlPlanes(session, found, selected.machines),
  ]);

  const resumeState = resumeStateOf(snapshot, selection, selected, replaced);
  if (resumeState.unknown.length > 0) throw noSuchMachine(snapshot, resumeState.unknown);
  return checkTemplates(session, planReplace(snapshot, resumeState, request));
}
