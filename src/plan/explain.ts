import {finding} from '../advice/finding.js';
import type {Controller} from '../controllers/controller.js';
import {topLevelGroups} from '../controllers/groups.js';
import {controllerNamedBy, controllerOf, CONTROLLERS} from '../controllers/registry.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import {isOfClusterApi, resourceName} from '../model/kinds.js';
import {CLUSTER, controllingReference, inCapiCluster, isA, isGroup, isMachine, type Group} from '../model/objects.js';
import type {Coverage, Gap} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import {UserError} from '../util/errors.js';
import {missingKind} from './completeness.js';
import {planGroup, type PlanRequest} from './plan-group.js';
import {nearest, resolveTarget, whereRead} from './targets/resolve.js';
import {API_VERSION, type Plan, type PlanList} from './types.js';

export interface ExplainRequest extends Pick<PlanRequest, 'replicas' | 'policy' | 'capiVersion'> {
  /** Without one, every group is planned. */
  readonly target?: Target | undefined;
  readonly capiCluster?: string | undefined;
}

export function explain(inventory: Inventory, request: ExplainRequest): PlanList {
  const listOf = (items: Plan[], findings: Finding[]): PlanList => ({
    apiVersion: API_VERSION,
    kind: 'PlanList',
    items,
    findings,
  });
  if (request.target) {
    const {group, focus} = resolveTarget(inventory, request.target, request.capiCluster);
    return listOf(
      [planGroup(inventory, group, {...request, focus: focus && {machine: focus, target: request.target}})],
      [],
    );
  }
  const groups = groupsInScope(inventory, request.capiCluster);
  const plans = groups.map((group) =>
    planGroup(inventory, group, {
      ...request,
      policy: controllerOf(group).hasDeletePolicy ? request.policy : undefined,
      toleratesIncomplete: true,
    }),
  );
  return listOf(plans, unlistedGroups(inventory));
}

export function groupsInScope(inventory: Inventory, capiCluster: string | undefined): Group[] {
  const groups = topLevelGroups(inventory).filter(inCapiCluster(capiCluster));
  checkClusterExists(inventory, capiCluster);
  // A kind that a dump lacks can be added to it. One that the server withholds leaves only its own groups unranked.
  const lack = groups.map((group) => missingKind(inventory, group, 'absent')).find(Boolean);
  if (lack) throw lack;
  const gap =
    groups.length === 0
      ? unreadControllers(inventory).find(({isInUse, gap}) => isInUse && gap.state === 'absent')?.gap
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

function unreadControllers(inventory: Inventory): UnreadController[] {
  const unread = CONTROLLERS.flatMap((controller) => {
    const gap = inventory.gap(controller.type);
    return gap ? [{controller, gap}] : [];
  });
  const owners = new Set(
    unread.length > 0 ? inventory.snapshot.objects.map((one) => controllerNamedBy(controllingReference(one))) : [],
  );
  return unread.map((one) => ({...one, isInUse: owners.has(one.controller)}));
}

/** A list that silently lacks a kind of group would pass for the whole fleet. */
export function unlistedGroups(inventory: Inventory): Finding[] {
  return unreadControllers(inventory)
    .filter(({controller}) => !controller.hasOpaqueStandIn || inventory.gap(CLUSTER))
    .filter(({gap, isInUse}) => isInUse || gap.state === 'unreadable')
    .map(({controller, gap, isInUse}) =>
      finding(
        isInUse ? 'warning' : 'info',
        'not-checked',
        `${isOfClusterApi(controller.type) ? `${controller.type.kind}s` : resourceName(controller.type)} are not listed: ${gap.cause}. ${gap.remedy}`,
      ),
    );
}

export function checkClusterExists(inventory: Inventory, capiCluster: string | undefined): void {
  if (capiCluster === undefined) return;
  const names = inventory.snapshot.objects.flatMap((object) =>
    isGroup(object) || isMachine(object) ? [object.clusterName] : isA(object, CLUSTER) ? [object.name] : [],
  );
  if (names.includes(capiCluster)) return;
  const nextStep =
    names.length > 0
      ? `Nearest: ${nearest(capiCluster, names).join(', ')}`
      : 'Check --capi-cluster and the namespace (-n).';
  throw new UserError(`There is no Cluster "${capiCluster}" ${whereRead(inventory)}.`, nextStep);
}
