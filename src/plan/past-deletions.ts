/** The Machines that went in the last hour, as far as Events show. A missing Event proves nothing. */

import {allMachines, topLevelGroups} from '../controllers/groups.js';
import {causeOfGone, type PastCause} from '../controllers/past-causes.js';
import type {MachineEvent} from '../model/events.js';
import type {Identity} from '../model/objects.js';
import type {RemovalRecord} from '../model/records.js';
import {Snapshot} from '../model/snapshot.js';
import {isMachineTarget} from '../model/targets.js';
import {idOf} from '../model/workload.js';
import {byName, groupBy} from '../util/collections.js';
import {HOUR} from '../util/time.js';
import type {ListingRequest} from './mark-list.js';
import {machinesInScope} from './targets/resolve-machines.js';

export interface GoneMachine extends Identity {
  readonly node: string | undefined;
  /** Of its last Event. */
  readonly time: number;
  readonly cause: PastCause | undefined;
}

export function eventsByMachine(events: readonly MachineEvent[]): Map<string, MachineEvent[]> {
  return groupBy(events, ({namespace, machine}) => idOf({namespace, name: machine}));
}

/** Newest first, without those that a record of the plugin's own has. */
export function goneMachines(
  snapshot: Snapshot,
  request: ListingRequest,
  events: readonly MachineEvent[],
  records: readonly RemovalRecord[],
): GoneMachine[] {
  const {group} = machinesInScope(snapshot, request, 'deletions');
  if (request.target && (!group || isMachineTarget(request.target))) return [];
  const known = new Set([
    ...allMachines(snapshot).map(idOf),
    ...records.flatMap(({group: {namespace}, machines}) => machines.map(({name}) => idOf({namespace, name}))),
  ]);
  // An Event names neither a group nor a Cluster, and only some Machines were read, so the start of a name has to do.
  const groups = group
    ? [group]
    : snapshot.capiCluster === undefined
      ? undefined
      : topLevelGroups(snapshot).filter(snapshot.isInScope);
  const isInScope = ({namespace, machine}: MachineEvent): boolean =>
    (snapshot.origin.namespace ?? namespace) === namespace &&
    (groups?.some(
      (one) =>
        one.namespace === namespace &&
        /^(-[a-z\d]{5}){1,2}$/.test(machine.startsWith(one.name) ? machine.slice(one.name.length) : ''),
    ) ??
      true);
  const gone = [...eventsByMachine(events.filter(isInScope))].flatMap(([id, own]) => {
    const [last] = own.filter(({reason}) => reason !== 'SuccessfulSetNodeRef').sort((a, b) => b.lastAt - a.lastAt);
    if (!last || known.has(id) || last.lastAt < snapshot.now - HOUR) return [];
    return {
      namespace: last.namespace,
      name: last.machine,
      node: own.find(({node}) => node)?.node,
      time: last.lastAt,
      cause: causeOfGone(snapshot, own),
    };
  });
  return gone.sort((a, b) => b.time - a.time || byName(a, b));
}
