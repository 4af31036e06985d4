import {finding} from '../../advice/finding.js';
import {MarkKeys} from '../../controllers/common/mark-keys.js';
import {groupFinder, groupName, type Group} from '../../controllers/groups.js';
import {whyInvalid} from '../../controllers/kubeadm/counts.js';
import {withFate} from '../../model/fates.js';
import {hasFinding, type Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {targetName} from '../../model/kinds.js';
import {controllingReference, isDeleting, type Machine} from '../../model/objects.js';
import {planGroup} from '../../plan/plan-group.js';
import type {Plan} from '../../plan/types.js';
import {countWhere, groupBy, remember} from '../../util/collections.js';
import type {ParsedVersion} from '../../util/version.js';
import {listed, listedWith} from '../../util/words.js';
import {edited, editFor, isWrite, markValue, type MarkEdit, type MarkOperation} from './edits.js';

export interface MarkRequest {
  readonly operation: MarkOperation;
  readonly reason?: string | undefined;
  readonly capiVersion?: ParsedVersion | undefined;
}

export interface Outlook {
  /** Each group's next scale-down. */
  readonly plans: readonly Plan[];
  readonly findings: readonly Finding[];
}

export interface MarkPlan extends Outlook {
  readonly operation: MarkOperation;
  readonly edits: readonly MarkEdit[];
  /** Why the write itself may cause or redirect a deletion. Any of these needs the user's consent. */
  readonly risks: readonly Finding[];
}

/** These providers are known to wait for a scale-down. Any other might delete a marked instance at once, as Azure's does. */
const PATIENT_POOLS: readonly string[] = ['DockerMachinePool', 'AWSMachinePool', 'OCIMachinePool'];

export function editsFor(
  inventory: Inventory,
  machines: readonly Machine[],
  {operation, reason, capiVersion}: MarkRequest,
): MarkEdit[] {
  const groupOf = groupFinder(inventory);
  const keys = new Map<Group | Machine, MarkKeys>();
  const value = operation === 'mark' ? markValue(inventory.snapshot.now, reason) : null;
  return machines.map((machine) => {
    const owner = groupOf(machine) ?? machine;
    return editFor(
      machine,
      remember(keys, owner, () => MarkKeys.of(inventory, owner, capiVersion)),
      value,
    );
  });
}

export function planMarks(inventory: Inventory, machines: readonly Machine[], request: MarkRequest): MarkPlan {
  const edits = editsFor(inventory, machines, request);
  const after = inventory.assuming(edits.map(edited));
  const groupOf = groupFinder(inventory);
  const writesByGroup = groupBy(
    edits.filter(isWrite).map(({machine}) => machine),
    groupOf,
  );
  const risks = [...writesByGroup].flatMap(([group, written]) =>
    group ? risksOf(inventory, after, group, written, request) : unknownGroupRisk(inventory, written),
  );
  return {operation: request.operation, edits, risks, ...outlookOf(after, machines, request)};
}

/** What the next scale-down would do, given an inventory in which the marks are set or removed. */
export function outlookOf(
  after: Inventory,
  machines: readonly Machine[],
  {operation, capiVersion}: MarkRequest,
): Outlook {
  const groupOf = groupFinder(after);
  const plans: Plan[] = [];
  const findings: Finding[] = [];
  for (const [group, named] of groupBy(machines, groupOf)) {
    if (!group) {
      const message = `No group that could be read counts ${listed(named)}, so there is no telling what a mark does.`;
      findings.push(finding('warning', 'not-checked', message, {machines: named}));
      continue;
    }
    const request = {capiVersion, toleratesIncomplete: true};
    const byDefault = planGroup(after, group, request);
    const isPending = hasFinding(byDefault, 'scale-down-pending');
    const replicas = operation === 'mark' && !isPending ? countWithout(group, named) : byDefault.replicas.desired;
    const plan = replicas === byDefault.replicas.desired ? byDefault : planGroup(after, group, {...request, replicas});
    plans.push(plan);
    if (operation === 'mark') findings.push(...notHonoured(plan, named), ...autoscalerWarning(plan, named));
  }
  return {plans, findings};
}

/** The count that takes out the named Machines, or for a control plane the nearest valid one below. */
function countWithout(group: Group, named: readonly Machine[]): number {
  const count = Math.max(
    group.replicas -
      Math.max(
        countWhere(named, (machine) => !isDeleting(machine)),
        1,
      ),
    0,
  );
  if (group.kind !== 'KubeadmControlPlane') return count;
  return Math.max(whyInvalid(group, count) && count % 2 === 0 ? count - 1 : count, 1);
}

export function describeGoing({machines}: Plan, except: ReadonlySet<string> = new Set()): string {
  const others = machines.filter(({uid}) => !except.has(uid));
  const [sure, possible] = [withFate(others, 'delete'), withFate(others, 'maybe')];
  return [
    ...(sure.length > 0 ? [`${listed(sure.map(({name, reason}) => `${name} (${reason})`))} would go`] : []),
    ...(possible.length > 0 ? [`${listed(possible, 'or')} might go`] : []),
  ].join(', and ');
}

function notHonoured(plan: Plan, named: readonly Machine[]): Finding[] {
  const uids = new Set(named.map(({uid}) => uid));
  const ours = plan.machines.filter(({uid}) => uids.has(uid));
  const others = describeGoing(plan, uids);
  const atCount = `At ${plan.replicas.desired} replicas`;
  if (plan.certainty === 'unknown') {
    const message = `There is no telling whether the mark on ${listed(named)} will be honoured: any Machine of ${targetName(plan.target)} may go.`;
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
  const message = `${targetName(plan.target)} is autoscaled. A mark that stays parked can divert the autoscaler's next removal: it drains one Node, and the marked Machine goes instead.`;
  return hasFinding(plan, 'autoscaled') ? [finding('warning', 'autoscaled', message, {machines: named})] : [];
}

function risksOf(
  before: Inventory,
  after: Inventory,
  group: Group,
  machines: readonly Machine[],
  {operation, capiVersion}: MarkRequest,
): Finding[] {
  const request = {capiVersion, toleratesIncomplete: true};
  const [was, willBe] = [planGroup(before, group, request), planGroup(after, group, request)];
  const name = targetName(groupName(group));
  const change = `Without this write, ${describeGoing(was) || 'nothing goes yet'}. With it, ${describeGoing(willBe) || 'nothing goes yet'}.`;
  const isEagerPool = group.kind === 'MachinePool' && !PATIENT_POOLS.includes(group.infrastructureKind ?? '');
  const cases = [
    [
      'scale-down-pending',
      hasFinding(was, 'scale-down-pending'),
      `A scale-down of ${name} is pending, so this picks the victim. ${change}`,
    ],
    [
      'rollout-in-progress',
      hasFinding(was, 'rollout-in-progress'),
      `${name} is rolling out, so this can change which Machine is deleted next, with no change of count.`,
    ],
    [
      'provider-decides',
      isEagerPool && operation === 'mark',
      `The provider of ${name} may delete a marked instance at once, without a scale-down.`,
    ],
    [
      'incomplete',
      hasFinding(was, 'incomplete'),
      `${name} cannot be ranked, so a deletion that this write redirects would not show.`,
    ],
  ] as const;
  return cases
    .filter(([, applies]) => applies)
    .map(([code, , message]) => finding('warning', code, message, {machines}));
}

function unknownGroupRisk(inventory: Inventory, machines: readonly Machine[]): Finding[] {
  const gap = (['MachineSet', 'MachineDeployment', 'KubeadmControlPlane', 'MachinePool', 'Cluster'] as const)
    .map((kind) => inventory.gap(kind))
    .find(Boolean);
  const owned = machines.filter((machine) => controllingReference(machine));
  if (!gap || owned.length === 0) return [];
  const message = `${listedWith(owned, 'belongs', 'belong')} to a group that was not read (${gap.cause}), so a deletion that this write redirects would not show.`;
  return [finding('warning', 'not-checked', message, {machines: owned})];
}
