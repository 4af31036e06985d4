import {finding} from '../advice/finding.js';
import {topLevelGroups, type Group} from '../controllers/groups.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import {GROUP_KINDS, isKind} from '../model/kinds.js';
import {controllingReference} from '../model/objects.js';
import {inCapiCluster} from '../model/scope.js';
import type {Target} from '../model/target.js';
import {UserError} from '../util/errors.js';
import {missingKind} from './completeness.js';
import {hasPolicy, planGroup, type PlanRequest} from './plan-group.js';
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
    return listOf([planGroup(inventory, group, {...request, focus})], []);
  }
  const groups = groupsInScope(inventory, request.capiCluster);
  const plans = groups.map((group) =>
    planGroup(inventory, group, {
      ...request,
      policy: hasPolicy(group) ? request.policy : undefined,
      toleratesIncomplete: true,
    }),
  );
  return listOf(plans, unlistedGroups(inventory));
}

export function groupsInScope(inventory: Inventory, capiCluster: string | undefined): Group[] {
  const groups = topLevelGroups(inventory).filter(inCapiCluster(capiCluster));
  checkClusterExists(inventory, capiCluster);
  if (inventory.snapshot.origin.kind === 'files') {
    const lack = groups.map((group) => missingKind(inventory, group)).find(Boolean);
    if (lack) throw lack;
    const gap = groups.length === 0 && inventory.all('Machine').length > 0 ? inventory.gap('MachineSet') : undefined;
    if (gap) throw new UserError('The dump has Machines, but none of the groups that own them.', gap.remedy);
  }
  return groups;
}

/** A list that silently lacks a kind of group would pass for the whole fleet. */
export function unlistedGroups(inventory: Inventory): Finding[] {
  const owners = [...inventory.all('Machine'), ...inventory.all('MachineSet')].map(
    (object) => controllingReference(object)?.kind ?? '',
  );
  const kindsInUse = new Set(owners.filter(isKind));
  return GROUP_KINDS.flatMap((kind) => {
    const gap = inventory.gap(kind);
    const matters = inventory.snapshot.origin.kind === 'cluster' || kindsInUse.has(kind);
    const severity = kindsInUse.has(kind) ? 'warning' : 'info';
    return gap && matters
      ? [finding(severity, 'not-checked', `${kind}s are not listed: ${gap.cause}. ${gap.remedy}`)]
      : [];
  });
}

export function checkClusterExists(inventory: Inventory, capiCluster: string | undefined): void {
  if (capiCluster === undefined) return;
  const names = inventory.snapshot.objects.flatMap((object) =>
    'clusterName' in object ? [object.clusterName] : object.kind === 'Cluster' ? [object.name] : [],
  );
  if (names.includes(capiCluster)) return;
  const nextStep =
    names.length > 0
      ? `Nearest: ${nearest(capiCluster, names).join(', ')}`
      : 'Check --capi-cluster and the namespace (-n).';
  throw new UserError(`There is no Cluster "${capiCluster}" ${whereRead(inventory)}.`, nextStep);
}
