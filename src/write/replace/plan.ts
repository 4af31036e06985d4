import {machinesOf, topLevelGroups} from '../../controllers/groups.js';
import {type Finding, finding} from '../../model/findings.js';
import {type Group, isDeleting, type Machine} from '../../model/objects.js';
import {noteOn, type ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {countFieldOf, quorumOf} from '../../owners/ownership.js';
import {completed, type Plan, type PlannedMachine} from '../../plan/plan.js';
import {groupOfMachine} from '../../plan/targets/resolve.js';
import {countWhere, groupBy, sumBy} from '../../util/collections.js';
import {limitRefusals} from '../guards.js';
import {withNeverRun} from '../never-run.js';
import {whyByMarks} from '../remove/hold.js';
import {inTurns} from '../remove/plan.js';
import {type Step, type Waiting, type WritePlan, writePlan} from '../write-plan.js';
import {replacementRefusals} from './guards.js';
import {
  batchNoteOn,
  begunAmong,
  planAsItIs,
  type Replacement,
  type ReplacementRequest,
  surgeOf,
} from './replacement.js';
import type {ResumeState} from './resume.js';

export function planReplace(
  snapshot: Snapshot,
  {scope, machines, gone, doubtful, bookmarks}: Omit<ResumeState, 'unknown'>,
  request: ReplacementRequest & Waiting,
): WritePlan {
  const byGroup = groupBy(machines, (machine) => groupOfMachine(snapshot, machine));
  const marked = new Map(bookmarks.flatMap((machine) => noteOn(machine) ?? []).map((note) => [note.group, note]));
  // Its last batch is gone, but the successors may not be Ready yet.
  for (const group of topLevelGroups(snapshot))
    if (marked.has(group.uid) && !byGroup.has(group)) byGroup.set(group, []);
  const groups = [...byGroup]
    .map(([group, named]) => replacementOfGroup(snapshot, {group, named, scope, request}, marked.get(group.uid)))
    // What is under way is finished first.
    .sort((a, b) => Number(!a.resumed) - Number(!b.resumed) || Number(a.holdsQuorum) - Number(b.holdsQuorum));
  return writePlan({
    operation: 'replace',
    snapshot,
    named: groups.flatMap(({named}) => named),
    gone,
    plans: groups.map(({plan}) => plan),
    steps: [...batchSteps(groups, gone.length, request), {type: 'clear-notes', bookmarks, replaced: machines}],
    refusals: [
      ...groups.flatMap((one) => replacementRefusals(snapshot, one)),
      ...doubtful.map(successorRefusal),
      ...limitRefusals(machines, request.maxDeletions),
    ],
  });
}

function successorRefusal(machine: Machine): Finding {
  const message = `The Machine of Node ${machine.node ?? ''} was replaced a short while ago, and ${machine.name} is its successor. To replace that too, name it as machine/${machine.name}.`;
  return finding('error', 'changed', message, {machines: [machine]});
}

function batchSteps(groups: readonly Replacement[], doneBefore: number, {wait, timeout}: Waiting): Step[] {
  const turns = groups.flatMap((replacement) => replacement.batches.map((machines) => ({replacement, machines})));
  const total = doneBefore + sumBy(turns, ({machines}) => machines.length);
  let done = doneBefore;
  return turns.map((turn, index) => ({
    type: 'replace-batch',
    ...turn,
    next: turns.slice(index + 1).find(({machines}) => machines.length > 0)?.machines[0],
    tally: {done: (done += turn.machines.length), total},
    timeout,
    wait: index < turns.length - 1 ? 'gone' : wait,
  }));
}

function replacementOfGroup(
  snapshot: Snapshot,
  given: Pick<Replacement, 'group' | 'named' | 'scope' | 'request'>,
  bookmark: ReplaceNote | undefined,
): Replacement {
  const {group, named, request} = given;
  const field = countFieldOf(snapshot, group);
  const holdsQuorum = quorumOf(snapshot, group, named) !== undefined;
  const noted = begunAmong(named);
  const note = batchNoteOn(noted);
  // A note that led to no write yet binds nobody.
  const isUnderWay =
    note !== undefined && (noted.some(isDeleting) || (note.raisedTo !== undefined && hasSurged(snapshot, group, note)));
  const begun = isUnderWay ? noted : [];
  const rest = named.filter((machine) => !begun.includes(machine));
  const replicas = isUnderWay ? note.replicas : (field?.replicas ?? Math.max(group.replicas, bookmark?.replicas ?? 0));
  const turns = inTurns(snapshot, group, rest, holdsQuorum ? 1 : (request.batch ?? 1));
  const isSurging = isUnderWay && note.raisedTo !== undefined && !noted.every(isDeleting);
  return {
    ...given,
    field,
    holdsQuorum,
    whyByMarks: whyByMarks(snapshot, surgeOf({group, field, replicas}, named).down, request),
    method: holdsQuorum || (request.noSurge && !isSurging) ? 'delete' : 'surge',
    replicas,
    batches: [...(isUnderWay || bookmark ? [begun] : []), ...turns],
    resumed: isUnderWay ? note : bookmark,
    plan: withNeverRun(planShowing(snapshot, group, named, replicas), named),
  };
}

function hasSurged(snapshot: Snapshot, group: Group, {replicas}: ReplaceNote): boolean {
  return (
    countFieldOf(snapshot, group)?.replicas !== replicas ||
    countWhere(machinesOf(snapshot, group), (one) => !isDeleting(one)) > replicas
  );
}

/** The group as it is, with the named Machines going and the count staying. */
function planShowing(snapshot: Snapshot, group: Group, named: readonly Machine[], replicas: number): Plan {
  const plan = planAsItIs(snapshot, group);
  const uids = new Set(named.filter((machine) => !isDeleting(machine)).map(({uid}) => uid));
  const shown = (machine: PlannedMachine): PlannedMachine => {
    if (uids.has(machine.uid)) return {...machine, fate: 'delete', reason: 'replaced', explanation: 'will be replaced'};
    return machine.fate === 'maybe' && plan.certainty === 'unknown' ? {...machine, fate: 'keep'} : machine;
  };
  const isAboutNamed = ({code, machines}: Finding): boolean =>
    code === 'unused-mark' && machines.every((name) => named.some((one) => one.name === name));
  return completed({
    ...plan,
    replicas: {...plan.replicas, desired: replicas},
    state: {...plan.state, isLeftToProvider: false},
    machines: plan.machines.map(shown),
    findings: plan.findings.filter((one) => !isAboutNamed(one)),
  });
}
