import {clusterKeyOf, groupOf} from '../controllers/groups.js';
import type {Hold} from '../controllers/machine/api.js';
import {causeOfDeleting, type PastCause} from '../controllers/past-causes.js';
import type {Forecaster} from '../drain/forecaster.js';
import {holdOf, isOverdue} from '../drain/holds.js';
import type {Forecast} from '../drain/types.js';
import type {Group, Machine} from '../model/objects.js';
import type {RemovalRecord} from '../model/records.js';
import type {Snapshot} from '../model/snapshot.js';
import {idOf} from '../model/workload.js';
import {byName, compareText, groupBy} from '../util/collections.js';
import {workloadUsedBy} from './forecast.js';
import type {ListingRequest} from './mark-list.js';
import {eventsByMachine} from './past-deletions.js';
import type {Plan} from './plan.js';
import {lostBefore} from './stuck-owners.js';
import {machinesInScope} from './targets/resolve-machines.js';
import {type WayOut, waysOut} from './ways-out.js';

export interface Deletion extends Pick<Plan, 'workload'> {
  readonly machine: Machine;
  readonly group: Group | undefined;
  readonly hold: Hold;
  /** A normal deletion would be past this stage by now. */
  readonly isOverdue: boolean;
  readonly cause: PastCause | undefined;
  /** What it needs, and was deleted before it. */
  readonly lost: readonly string[];
  readonly waysOut: readonly WayOut[];
  readonly drain: Forecast | undefined;
}

/** The Machines that were looked at, and those of them that are being deleted, longest first. */
export function findDeletions(snapshot: Snapshot, request: ListingRequest): {checked: number; deleting: Machine[]} {
  const {machines} = machinesInScope(snapshot, request, 'deletions');
  const cutOff = snapshot.now - (request.olderThan ?? -Infinity);
  const deleting = machines.filter(({deletedAt}) => deletedAt !== undefined && deletedAt <= cutOff);
  return {
    checked: machines.length,
    deleting: deleting.sort((a, b) => (a.deletedAt ?? 0) - (b.deletedAt ?? 0) || byName(a, b)),
  };
}

/** `forecasters` are by `clusterKeyOf`. */
export function diagnoseDeletions(
  snapshot: Snapshot,
  machines: readonly Machine[],
  forecasters?: ReadonlyMap<string, Forecaster>,
): Deletion[] {
  const {now} = snapshot;
  const events = eventsByMachine(snapshot.events ?? []);
  const forecasts = new Map(
    [...groupBy(machines, clusterKeyOf)].flatMap(([clusterKey, sure]) => [
      ...(forecasters?.get(clusterKey)?.forecast({sure, possible: []}) ?? []),
    ]),
  );
  return machines.flatMap((machine): Deletion[] => {
    const [hold, drain] = [holdOf(snapshot, machine), forecasts.get(machine.uid)];
    const forecaster = forecasters?.get(clusterKeyOf(machine));
    if (!hold) return [];
    return [
      {
        machine,
        group: groupOf(snapshot, machine),
        hold,
        isOverdue: isOverdue(machine, hold, now),
        cause: causeOfDeleting(snapshot, machine, events.get(idOf(machine)) ?? []),
        lost: isOverdue(machine, hold, now) ? lostBefore(snapshot, machine) : [],
        waysOut: waysOut(snapshot, machine, hold, forecaster?.gap ? undefined : drain),
        drain,
        workload: drain && forecaster && workloadUsedBy(forecaster),
      },
    ];
  });
}

/** The newest first. */
export function recordsInScope(snapshot: Snapshot, request: ListingRequest): RemovalRecord[] {
  const {group, machines} = machinesInScope(snapshot, request, 'deletions');
  const isOfTarget = (record: RemovalRecord): boolean =>
    group
      ? idOf(record.group) === idOf(group) && record.group.kind === group.type.kind
      : record.machines.some(({name}) => name === machines[0]?.name);
  const isInScope = ({cluster, group: {namespace}}: RemovalRecord): boolean =>
    cluster === (snapshot.capiCluster ?? cluster) && namespace === (snapshot.origin.namespace ?? namespace);
  return (snapshot.records ?? [])
    .filter(request.target ? isOfTarget : isInScope)
    .sort((a, b) => compareText(b.time, a.time));
}
