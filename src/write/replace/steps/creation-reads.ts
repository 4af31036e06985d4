/** What a controller needs in order to make a Machine, and no ranking reads. */

import {clusterKeyOf} from '../../../controllers/groups.js';
import {controllerNamedBy, controllerOf} from '../../../controllers/registry.js';
import type {Finding} from '../../../model/findings.js';
import type {Machine} from '../../../model/objects.js';
import type {Read} from '../../../model/reads.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {fetchList} from '../../../read/cluster/source.js';
import {uniqueBy} from '../../../util/collections.js';
import {judge} from '../../guards.js';
import type {Session} from '../../session.js';
import {replacementsIn, type WritePlan} from '../../write-plan.js';
import {noSuccessor} from '../guards.js';
import type {Replacement} from '../replacement.js';

/** Workers' preflight checks look at the control plane, of whatever kind it is. */
export function withControlPlanes(
  {reader}: Session,
  snapshot: Snapshot,
  machines: readonly Machine[],
): Promise<Snapshot> {
  const reads = uniqueBy(machines, clusterKeyOf).flatMap((machine): Read[] => {
    const [type, {namespace}] = [snapshot.clusterOf(machine)?.controlPlaneRef, machine];
    return type && !controllerNamedBy(type) ? [{type, filter: {namespace, name: type.name}, takesAnyKind: true}] : [];
  });
  return reader.extend(snapshot, reads);
}

/** Refuses if a template is missing, and notes what could not be read. */
export async function checkTemplates({reader}: Session, plan: WritePlan): Promise<WritePlan> {
  if (plan.refusals.length > 0) return plan;
  const [refusals, unchecked]: [Finding[], string[]] = [[], []];
  const source = await reader.source;

  const check = async ({group, method, request, resumed}: Replacement): Promise<void> => {
    const {role, creation} = controllerOf(group);
    const controlPlane = plan.snapshot.clusterOf(group)?.controlPlaneRef;
    const isBlind =
      role === 'workers' && controlPlane && !plan.snapshot.get(controlPlane, group.namespace, controlPlane.name);
    if (isBlind) unchecked.push('whether the control plane lets a worker join');
    for (const type of creation?.templates(group) ?? []) {
      const {list} = await fetchList(source, {type, filter: {namespace: group.namespace, name: type.name}});
      if (!list) unchecked.push('whether the templates exist');
      if (list?.items.length !== 0 || resumed) continue;
      const missing = noSuccessor(group, `its ${type.kind} ${type.name} does not exist`);
      refusals.push(...judge([missing], {method, terms: request}).refusals);
    }
  };
  await Promise.all(replacementsIn(plan).map(check));
  return {...plan, refusals, unchecked: unchecked.sort()};
}
