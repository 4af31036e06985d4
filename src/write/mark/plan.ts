import {autoscalerBounds} from '../../controllers/annotations.js';
import {groupOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {controllerOf, groupTypes} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {finding, type Finding} from '../../model/findings.js';
import {describeHold, isHeld} from '../../model/hold-note.js';
import {isOfClusterApi, targetName} from '../../model/kinds.js';
import {markDetails} from '../../model/mark-details.js';
import {CLUSTER, controllingReference, type Group, isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggestInEach} from '../../model/suggestions.js';
import {ageOfMark, validCountUpTo} from '../../plan/default-count.js';
import {describeGoing} from '../../plan/going.js';
import {planGroup} from '../../plan/plan-group.js';
import type {Plan} from '../../plan/plan.js';
import {countWhere, groupBy} from '../../util/collections.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {judge} from '../guards.js';
import {neverRunFindings} from '../never-run.js';
import {type WritePlan, writePlan} from '../write-plan.js';
import {edited, editsFor, isWrite, type MarkEdit, type MarkRequest} from './annotations.js';

/** Each group is planned once as it is, and once as it would be. */
export function planMarks(snapshot: Snapshot, machines: readonly Machine[], request: MarkRequest): WritePlan {
  const {operation} = request;
  const edits = editsFor(snapshot, machines, request);
  const after = plansAfter(snapshot.assuming(edits.map((edit) => edited(edit))), machines, request);
  const written = new Set(edits.filter(isWrite).map(({machine}) => machine));
  const objections = after.flatMap(({named, group, plan}) => {
    const why = operation === 'mark' && group && whyMarksAreIgnored(group);
    if (why)
      return [finding('error', 'mark-not-honoured', `${why} So ${listed(named)} cannot be marked.`, {machines: named})];
    const changing = named.filter((machine) => written.has(machine));
    if (changing.length === 0) return [];
    return [
      ...(operation === 'unmark' ? changing.filter(isHeld).map(releaseRisk) : []),
      ...(group && plan ? risksOf(snapshot, group, plan, changing, request) : unknownGroupRisk(snapshot, changing)),
    ];
  });
  return writePlan({
    operation,
    snapshot,
    named: machines,
    steps: [{type: 'edit-marks', operation, edits}],
    ...judge(objections, {method: 'mark', terms: {allow: []}}),
    ...nextScaleDowns(after, request, false),
  });
}

interface GroupAfter {
  readonly named: readonly Machine[];
  /** Undefined for the Machines that no group counts. */
  readonly group: Group | undefined;
  readonly plan: Plan | undefined;
}

function plansAfter(after: Snapshot, machines: readonly Machine[], {operation}: MarkRequest): GroupAfter[] {
  return [...groupBy(machines, (machine) => groupOf(after, machine))].map(([group, named]) => {
    const unlessPending = group && operation === 'mark' ? countTaking(group, named) : undefined;
    return {
      named,
      group,
      plan: group && planGroup(after, group, {unlessPending, subject: 'write', toleratesIncomplete: true}),
    };
  });
}

/** What the next scale-down would do, given a Snapshot in which the marks are set or removed. `isComplete`: all of them are. */
export function afterMarking(
  after: Snapshot,
  machines: readonly Machine[],
  request: MarkRequest,
  isComplete: boolean,
): Pick<WritePlan, 'plans' | 'findings'> {
  return nextScaleDowns(plansAfter(after, machines, request), request, isComplete);
}

function nextScaleDowns(
  groups: readonly GroupAfter[],
  {operation}: MarkRequest,
  isComplete: boolean,
): Pick<WritePlan, 'plans' | 'findings'> {
  const all = groups.map(({named, plan}): Pick<WritePlan, 'plans' | 'findings'> => {
    const message = `No group that could be read counts ${listed(named)}, so there is no telling what a mark does.`;
    if (!plan) return {plans: [], findings: [finding('warning', 'not-checked', message, {machines: named})]};
    if (operation === 'unmark') return {plans: [plan], findings: []};
    const surprises = notHonoured(plan, named);
    // Once the marks are there and take exactly these Machines, the count is all that is left to set.
    const subject = isComplete && surprises.length === 0 ? 'count' : plan.subject;
    return {
      plans: [{...plan, subject}],
      findings: [...surprises, ...autoscalerWarning(plan, named), ...neverRunFindings(plan, [])],
    };
  });
  return {plans: all.flatMap(({plans}) => plans), findings: all.flatMap(({findings}) => findings)};
}

/** The count that takes out the named Machines. */
function countTaking(group: Group, named: readonly Machine[]): number {
  const living = countWhere(named, (machine) => !isDeleting(machine));
  return validCountUpTo(group, group.replicas - Math.max(living, 1));
}

function notHonoured(plan: Plan, named: readonly Machine[]): Finding[] {
  const uids = new Set(named.map(({uid}) => uid));
  const ours = plan.machines.filter(({uid}) => uids.has(uid));
  const others = describeGoing(plan, uids);
  const atCount = `At ${counted(plan.replicas.desired, 'replica')}`;
  if (plan.certainty === 'unknown') {
    const message = `There is no telling whether the mark on ${listed(named)} will be honoured: any Machine of ${targetName(plan.group)} may go.`;
    return [finding('warning', 'mark-not-honoured', message, {machines: named})];
  }
  const staying = withFate(ours, 'maybe', 'later', 'keep');
  if (staying.length === 0)
    return others ? [finding('warning', 'others-go-too', `${atCount}, ${others} as well.`, {machines: named})] : [];
  const verb = withFate(staying, 'maybe').length > 0 ? 'may' : 'will';
  const message = `The mark on ${listed(staying)} ${verb} not be honoured. ${atCount}, ${others ? `${others} instead` : 'no other Machine goes either'}.`;
  return [finding('warning', 'mark-not-honoured', message, {machines: staying})];
}

function autoscalerWarning(plan: Plan, named: readonly Machine[]): Finding[] {
  const message = `${targetName(plan.group)} is autoscaled. If you leave the mark on without scaling down, it can divert the autoscaler's next removal: the autoscaler drains one Node, and the marked Machine is deleted instead.`;
  return controllerOf(plan.group).role === 'workers' && autoscalerBounds(plan.group)
    ? [finding('warning', 'autoscaled', message, {machines: named})]
    : [];
}

function risksOf(
  before: Snapshot,
  group: Group,
  willBe: Plan,
  machines: readonly Machine[],
  {operation}: MarkRequest,
): Finding[] {
  const was = planGroup(before, group, {toleratesIncomplete: true});
  const name = targetName(group);
  const change = `Without this write, ${describeGoing(was) || 'nothing goes yet'}. With it, ${describeGoing(willBe) || 'nothing goes yet'}.`;
  const eagerness = controllerOf(group).deletesOnMark?.(group);
  const cases = [
    [
      'scale-down-pending',
      was.state.isScalingDown,
      `A scale-down of ${name} is pending, so this write decides which Machine is deleted. ${change}`,
    ],
    [
      'rollout-in-progress',
      was.state.isRollingOut,
      `${name} is rolling out, so this can change which Machine is deleted next, with no change of count.`,
    ],
    ['provider-decides', eagerness !== undefined && operation === 'mark', eagerness ?? ''],
    [
      'incomplete',
      was.state.isIncomplete,
      `${name} cannot be ranked, so the plugin cannot tell whether this write changes which Machine is deleted.`,
    ],
  ] as const;
  return cases
    .filter(([, applies]) => applies)
    .map(([code, , message]) => finding('warning', code, message, {machines}));
}

function releaseRisk(machine: Machine): Finding {
  const outcome = isDeleting(machine)
    ? 'It is deleted already, so without that it is drained and goes. Unless the count has fallen, it is replaced.'
    : 'It is not deleted yet, so without that it stays, and a run that is still at work stops.';
  return finding('warning', 'deletion-held', `${machine.name} has ${describeHold(machine)}. ${outcome}`, {
    machines: [machine],
  });
}

function unknownGroupRisk(snapshot: Snapshot, machines: readonly Machine[]): Finding[] {
  const kinds = [
    ...machines.flatMap((machine) => [controllingReference(machine) ?? [], machine.type].flat()),
    ...groupTypes().filter(isOfClusterApi),
    CLUSTER,
  ];
  const gap = kinds.map((type) => snapshot.gap(type)).find(Boolean);
  const owned = machines.filter((machine) => controllingReference(machine));
  if (!gap || owned.length === 0) return [];
  const message = `${listedWith(owned, 'belongs', 'belong')} to a group that was not read (${gap.cause}), so the plugin cannot tell whether this write changes which Machine is deleted. ${gap.remedy}`;
  return [finding('warning', 'not-checked', message, {machines: owned})];
}

/** The Machines on which everything that these edits would remove is known to be at least that old. */
export function staleAmong(
  snapshot: Snapshot,
  unmarks: readonly MarkEdit[],
  olderThan: number,
): {machines: Machine[]; spared: Finding[]} {
  const {now} = snapshot;
  const aged = unmarks
    .filter(({machine}) => !isDeleting(machine))
    .map(({machine, annotations}) => ({
      machine,
      ages: Object.keys(annotations).map((key) => ageOfMark(markDetails(machine, key), now)),
    }));
  const undated = aged.filter(({ages}) => ages.includes(undefined)).map(({machine}) => machine);
  const message = `The age of the mark on ${listed(undated)} is not known, so that was left alone. If it is stale, unmark it by name.`;
  return {
    machines: aged
      .filter(({ages}) => ages.every((one) => one !== undefined && one >= olderThan))
      .map(({machine}) => machine),
    spared:
      undated.length > 0
        ? [
            finding('warning', 'unused-mark', message, {
              machines: undated,
              suggestion: suggestInEach('unmark', undated),
            }),
          ]
        : [],
  };
}
