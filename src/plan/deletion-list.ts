import {familyOf, groupOf} from '../controllers/groups.js';
import type {Stage} from '../controllers/machine-api.js';
import type {Forecaster} from '../drain/forecaster.js';
import {holdOf, isOverdue} from '../drain/holds.js';
import type {Forecast} from '../drain/types.js';
import type {Machine} from '../model/objects.js';
import type {RemovalRecord} from '../model/records.js';
import type {Snapshot} from '../model/snapshot.js';
import {idOf} from '../model/workload.js';
import {groupBy} from '../util/collections.js';
import {byName} from '../util/order.js';
import {formatTime} from '../util/time.js';
import type {ExplainRequest} from './explain.js';
import {foreignApiGroup, groupName} from './names.js';
import {machinesInScope} from './targets/scope.js';
import {API_VERSION, type GroupName, type Plan} from './types.js';
import {type WayOut, waysOut} from './ways-out.js';

/** Printed as it is by `-o json`: add fields freely, never rename or remove one. */
export interface ListedDeletion {
  /** Only for a Machine that is not Cluster API's. */
  readonly apiGroup?: string;
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly node: string | null;
  readonly cluster: string;
  readonly group: GroupName | null;
  readonly deletedAt: string;
  readonly phase: Stage;
  readonly heldBy: string;
  /** A normal deletion would be past this phase by now. */
  readonly overdue: boolean;
  readonly hooks: readonly {readonly name: string; readonly owner: string | null}[];
  /** The controller's own words. */
  readonly report: string | null;
  readonly timeoutAt: string | null;
  readonly waysOut: readonly WayOut[];
  readonly drain?: Forecast;
  readonly workload?: Plan['workload'];
}

export interface DeletionList {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'DeletionList';
  readonly evaluatedAt: string;
  readonly items: readonly ListedDeletion[];
  /** The removals and replacements whose Events the server still has, newest first. */
  readonly recent: readonly RemovalRecord[];
}

export interface DeletionsRequest extends Pick<ExplainRequest, 'target'> {
  /** In milliseconds. */
  readonly olderThan?: number | undefined;
}

/** The Machines that were looked at, and those of them that are being deleted, longest first. */
export function findDeletions(snapshot: Snapshot, request: DeletionsRequest): {checked: number; deleting: Machine[]} {
  const {machines} = machinesInScope(snapshot, request, 'deletions');
  const cutOff = snapshot.now - (request.olderThan ?? -Infinity);
  const deleting = machines.filter(({deletedAt}) => deletedAt !== undefined && deletedAt <= cutOff);
  return {
    checked: machines.length,
    deleting: deleting.sort((a, b) => (a.deletedAt ?? 0) - (b.deletedAt ?? 0) || byName(a, b)),
  };
}

/** `forecasters` are by the Machines' families. */
export function listDeletions(
  snapshot: Snapshot,
  machines: readonly Machine[],
  forecasters?: ReadonlyMap<string, Forecaster>,
): DeletionList {
  const {now} = snapshot;
  const forecasts = new Map(
    [...groupBy(machines, familyOf)].flatMap(([family, sure]) => [
      ...(forecasters?.get(family)?.forecast({sure, possible: []}) ?? []),
    ]),
  );
  const items = machines.flatMap((machine): ListedDeletion[] => {
    const {type, namespace, name, uid, node = null, clusterName, deletedAt = now} = machine;
    const [hold, group, drain] = [holdOf(snapshot, machine), groupOf(snapshot, machine), forecasts.get(uid)];
    const forecaster = forecasters?.get(familyOf(machine));
    if (!hold) return [];
    return [
      {
        ...foreignApiGroup(type),
        namespace,
        name,
        uid,
        node,
        cluster: clusterName,
        group: group ? groupName(group) : null,
        deletedAt: formatTime(deletedAt),
        phase: hold.stage,
        heldBy: hold.description,
        overdue: isOverdue(machine, hold, now),
        hooks: (hold.hooks ?? []).map(({name, owner = null}) => ({name, owner})),
        report: hold.report ?? null,
        timeoutAt: hold.endsAt === undefined ? null : formatTime(hold.endsAt),
        waysOut: waysOut(snapshot, machine, hold, forecaster?.gap ? undefined : drain),
        ...(drain && forecaster ? {drain, workload: {source: forecaster.world.source, wasRead: !forecaster.gap}} : {}),
      },
    ];
  });
  return {apiVersion: API_VERSION, kind: 'DeletionList', evaluatedAt: formatTime(now), items, recent: []};
}

export function stateOfDeletion({uid, phase, heldBy, overdue, report}: ListedDeletion): string {
  return JSON.stringify([uid, phase, heldBy, overdue, report]);
}

export function haveChanged(before: DeletionList, after: DeletionList): boolean {
  return before.items.map(stateOfDeletion).join() !== after.items.map(stateOfDeletion).join();
}

export function recordsInScope(
  snapshot: Snapshot,
  request: DeletionsRequest,
  records: readonly RemovalRecord[],
): RemovalRecord[] {
  const {group, machines} = machinesInScope(snapshot, request, 'deletions');
  const isOfTarget = (record: RemovalRecord): boolean =>
    group
      ? idOf(record.group) === idOf(group) && record.group.kind === group.type.kind
      : record.machines.some(({name}) => name === machines[0]?.name);
  return records.filter((record) =>
    request.target ? isOfTarget(record) : record.cluster === (snapshot.capiCluster ?? record.cluster),
  );
}
