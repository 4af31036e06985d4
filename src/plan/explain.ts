import type {Controller} from '../controllers/controller.js';
import {topLevelGroups} from '../controllers/groups.js';
import {controllerNamedBy, controllerOf, CONTROLLERS} from '../controllers/registry.js';
import {type Finding, finding} from '../model/findings.js';
import type {Gap} from '../model/gap.js';
import {isOfClusterApi, kindId, resourceName, targetName} from '../model/kinds.js';
import {CLUSTER, controllingReference, type Group, isA, isGroup, isMachine} from '../model/objects.js';
import type {Coverage} from '../model/reading.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import {UserError} from '../util/errors.js';
import {listed} from '../util/words.js';
import {missingKind} from './findings/knowledge.js';
import {checkLabels} from './labels.js';
import {planGroup, type PlanRequest} from './plan-group.js';
import type {Plan, PlanList} from './plan.js';
import {nearest, resolveTarget, whereRead} from './targets/resolve.js';

export interface ExplainRequest extends Pick<PlanRequest, 'replicas' | 'policy' | 'labels'> {
  /** Without one, every group is planned. */
  readonly target?: Target | undefined;
}

export function planGroups(snapshot: Snapshot, request: ExplainRequest): PlanList {
  if (request.target) {
    const {group, focus} = resolveTarget(snapshot, request.target);
    const plan = planGroup(snapshot, group, {...request, focus: focus && {machine: focus, target: request.target}});
    checkColumns([plan], `of ${targetName(group)}`);
    return {snapshot, plans: [plan], findings: unknownKindFindings(snapshot)};
  }
  const groups = groupsInScope(snapshot);
  const plans = groups.map((group) =>
    planGroup(snapshot, group, {
      ...request,
      policy: controllerOf(group).hasDeletePolicy ? request.policy : undefined,
      toleratesIncomplete: true,
    }),
  );
  checkColumns(plans, whereRead(snapshot));
  return {snapshot, plans, findings: [...unlistedGroups(snapshot), ...unknownKindFindings(snapshot)]};
}

/** The labels that `-L` names. */
export function checkColumns(plans: readonly Plan[], where: string): void {
  const labels = plans[0]?.labels.filter((label) => label !== 'zone') ?? [];
  if (plans[0] && labels.length > 0)
    checkLabels(
      plans[0].snapshot,
      where,
      plans.flatMap(({machines}) => machines.map(({machine}) => machine)),
      labels,
    );
}

export function groupsInScope(snapshot: Snapshot): Group[] {
  const groups = topLevelGroups(snapshot).filter(snapshot.isInScope);
  checkClusterExists(snapshot);
  // A kind that a dump lacks can be added to it. One that the server withholds leaves only its own groups unranked.
  const lack = groups.map((group) => missingKind(snapshot, group, 'absent')).find(Boolean);
  if (lack) throw lack;
  const gap =
    groups.length === 0
      ? unreadControllers(snapshot).find(({isInUse, gap}) => isInUse && gap.state === 'absent')?.gap
      : undefined;
  if (gap)
    throw new UserError(`The dump has Machines, but none of the groups that own them: ${gap.cause}.`, gap.remedy);
  return groups;
}

interface UnreadController {
  readonly controller: Controller;
  readonly gap: Extract<Coverage, Gap>;
  /** Something that was read belongs to a group of this kind. */
  readonly isInUse: boolean;
}

function unreadControllers(snapshot: Snapshot): UnreadController[] {
  const unread = CONTROLLERS.flatMap((controller) => {
    const gap = snapshot.gap(controller.type);
    return gap ? [{controller, gap}] : [];
  });
  const owners = new Set(
    unread.length > 0 ? snapshot.objects.map((one) => controllerNamedBy(controllingReference(one))) : [],
  );
  return unread.map((one) => ({...one, isInUse: owners.has(one.controller)}));
}

/** A list that silently lacks a kind of group would pass for the whole fleet. */
export function unlistedGroups(snapshot: Snapshot): Finding[] {
  return unreadControllers(snapshot)
    .filter(({controller}) => !controller.hasOpaqueStandIn || snapshot.gap(CLUSTER))
    .filter(({gap, isInUse}) => isInUse || gap.state === 'unreadable')
    .map(({controller, gap, isInUse}) =>
      finding(
        isInUse ? 'warning' : 'info',
        'not-checked',
        `${isOfClusterApi(controller.type) ? `${controller.type.kind}s` : resourceName(controller.type)} are not listed: ${gap.cause}. ${gap.remedy}`,
      ),
    );
}

export function unknownKindFindings({unknownKinds = []}: Snapshot): Finding[] {
  const message = `The dump has objects of ${listed(unknownKinds.map(kindId))}, which no known release has. They were not read.`;
  return unknownKinds.length > 0 ? [finding('warning', 'not-checked', message)] : [];
}

export function checkClusterExists(snapshot: Snapshot): void {
  const {capiCluster} = snapshot;
  if (capiCluster === undefined) return;
  const names = snapshot.objects.flatMap((object) =>
    isGroup(object) || isMachine(object) ? [object.clusterName] : isA(object, CLUSTER) ? [object.name] : [],
  );
  if (names.includes(capiCluster)) return;
  const nextStep =
    names.length > 0
      ? `Nearest: ${nearest(capiCluster, names).join(', ')}`
      : 'Check --capi-cluster and the namespace (-n).';
  throw new UserError(`There is no Cluster "${capiCluster}" ${whereRead(snapshot)}.`, nextStep);
}
