/** Clusters and groups whose own deletion stands still, and what a deletion needs that was deleted before it. */

import {allMachines, machinesOf, topLevelGroups} from '../controllers/groups.js';
import {apiOfObject, controllerOf} from '../controllers/registry.js';
import {LABEL} from '../model/keys.js';
import {type ApiKind, SECRET} from '../model/kinds.js';
import {
  type ApiObject,
  type Cluster,
  CLUSTER,
  type Condition,
  type Group,
  hasLabel,
  isA,
  isDeleting,
  isMachine,
  type Machine,
  type Reference,
} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {idOf} from '../model/workload.js';
import type {ListingRequest} from './mark-list.js';
import {machinesInScope} from './targets/resolve-machines.js';

export interface StuckOwner {
  readonly object: Cluster | Group;
  /** Its controller's own words. */
  readonly report: string | undefined;
}

/** One that has begun normally has a Machine going by then. */
const NORMALLY_BEGUN_AFTER = 2 * 60_000;

export function stuckOwners(snapshot: Snapshot, request: ListingRequest): StuckOwner[] {
  const {group: named} = machinesInScope(snapshot, request, 'deletions');
  const cutOff = snapshot.now - Math.max(request.olderThan ?? 0, NORMALLY_BEGUN_AFTER);
  const isLate = ({deletedAt = Infinity}: ApiObject): boolean => deletedAt <= cutOff;
  const groups = (request.target ? [named ?? []].flat() : topLevelGroups(snapshot)).filter(
    (group) => isLate(group) && snapshot.isInScope(group),
  );
  // With a target, the Cluster's other Machines were not read.
  const clusters = (request.target ? [] : snapshot.all(CLUSTER)).filter(
    (one) => isLate(one) && snapshot.isInScope({clusterName: one.name}),
  );
  const busy = new Set(
    allMachines(snapshot)
      .filter(isDeleting)
      .map(({namespace, clusterName}) => idOf({namespace, name: clusterName})),
  );
  const reportIn = (conditions: readonly Condition[]): string | undefined =>
    conditions.find(({type}) => type === 'Deleting')?.message;
  return [
    ...clusters
      .filter((cluster) => !busy.has(idOf(cluster)))
      .map((object) => ({object, report: reportIn(object.reports)})),
    ...groups
      .filter((group) => !machinesOf(snapshot, group).some(isDeleting))
      .map((object) => ({object, report: reportIn(object.conditions.newStyle)})),
  ];
}

interface Need {
  readonly type: ApiKind;
  readonly namespace: string;
  readonly name: string;
}

/** What has to outlast the deletion of this object, as far as is known so far. */
export function needsOf(snapshot: Snapshot, object: Cluster | Group | Machine): Need[] {
  const isCluster = isA(object, CLUSTER);
  if (!isCluster && !apiOfObject(object).hasClusters) return [];
  const {namespace} = object;
  const clusterName = isCluster ? object.name : object.clusterName;
  const cluster = snapshot.get(CLUSTER, namespace, clusterName);
  const beside = (reference: Reference | undefined): Need[] =>
    reference ? [{type: reference, namespace, name: reference.name}] : [];
  const infrastructure =
    cluster?.infrastructureRef && snapshot.get(cluster.infrastructureRef, namespace, cluster.infrastructureRef.name);
  const secrets = (infrastructure?.secrets ?? []).map((name) => ({type: SECRET, namespace, name}));
  if (isCluster) return secrets;
  const isWorker = isMachine(object) ? !hasLabel(object, LABEL.controlPlane) : controllerOf(object).role === 'workers';
  return [
    {type: CLUSTER, namespace, name: clusterName},
    ...beside(cluster?.infrastructureRef),
    ...secrets,
    ...(isWorker ? beside(cluster?.controlPlaneRef) : []),
    ...(isMachine(object) ? [] : (controllerOf(object).creation?.templates(object) ?? []).flatMap(beside)),
  ];
}

/** A clause for each. Only a server can show that an object is gone. */
export function lostBefore(snapshot: Snapshot, object: Cluster | Group | Machine): string[] {
  return needsOf(snapshot, object).flatMap(({type, namespace, name}) => {
    if (snapshot.isKnownMissing(type, namespace, name)) return `${type.kind} ${name} is gone`;
    const needed = snapshot.get(type, namespace, name);
    // A Cluster waits for all that belongs to it.
    return needed && isDeleting(needed) && type !== CLUSTER ? `${type.kind} ${name} is being deleted` : [];
  });
}
