/** Signs that a dump was filtered, cut or stripped. A server's list is complete, whatever a status says. */
import {type ObjectType, targetName} from '../model/kinds.js';
import {type Group, type Identity, isDeleting, type Machine, MACHINE} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {countWhere} from '../util/collections.js';
import {counted, listed} from '../util/words.js';
import {pauseOf} from './annotations.js';
import type {Prediction} from './prediction.js';

/** A Machine is without a status for seconds, unless its Cluster is paused. */
const NEWBORN_FOR = 10 * 60_000;

export function missingMachines(
  snapshot: Snapshot,
  group: Group,
  present: () => readonly Machine[],
  type: ObjectType = MACHINE,
): string | undefined {
  if (snapshot.isComplete(type)) return undefined;
  const machines = present();
  // A paused controller leaves its status as it was.
  const isShort = machines.length < group.statusReplicas && (machines.length === 0 || !pauseOf(snapshot, group));
  if (isShort)
    return `${targetName(group)} reports ${counted(group.statusReplicas, 'Machine')}, but the dump has ${machines.length}`;
  return (
    lacking('the status', withoutTheirStatus(machines, group, snapshot.now), 'who is healthy') ??
    lacking(
      'the labels',
      machines.filter(({labels}) => Object.keys(labels).length === 0),
      'whose Machines they are',
    ) ??
    lacking(
      'the deletion time',
      machines.filter((one) => one.phase === 'Deleting' && !isDeleting(one)),
      'who is going already',
    ) ??
    lacking(
      'spec.replicas',
      !group.statesCount && machines.length > 1 ? [targetName(group)] : [],
      'how many should stay',
    )
  );
}

/** For a field that a server always fills in. Undefined if no object lacks it. */
export function lacking(field: string, objects: readonly (string | Identity)[], tells: string): string | undefined {
  return objects.length > 0
    ? `the dump lacks ${field} of ${listed(objects)}, which tells the controller ${tells}`
    : undefined;
}

/** Only the Random policy ranks without them. */
export function missingAges({
  entries,
  policy,
  machineSets,
  isUnknown,
  awaitsRemediation,
}: Prediction): string | undefined {
  if (entries.every(({machine}) => machine.createdAt !== undefined)) return undefined;
  const living = entries.filter(({fate}) => fate !== 'deleting');
  const goesByAge = awaitsRemediation || policy !== 'Random' || machineSets.some((set) => set.policy !== 'Random');
  if (isUnknown || !goesByAge || living.length < 2) return undefined;
  return lacking(
    'the creation time',
    living.flatMap(({machine}) => (machine.createdAt === undefined ? machine : [])),
    'who is oldest',
  );
}

/** One that lost its status would pass for a Machine without a Node, which goes first. So would one that was just created, and rightly. */
function withoutTheirStatus(machines: readonly Machine[], group: Group, now: number): Machine[] {
  const blank = machines.filter(({node, phase}) => node === undefined && phase === undefined);
  if (blank.length === 0) return [];
  const wasProvisioned = blank.some(({carriesStatus, providerID}) => !carriesStatus && providerID !== undefined);
  const isCountedReady = group.readyReplicas > countWhere(machines, ({node}) => node !== undefined);
  const areAllBlank =
    machines.every(({carriesStatus}) => !carriesStatus) &&
    blank.some(({createdAt = 0}) => now - createdAt > NEWBORN_FOR);
  return wasProvisioned || isCountedReady || areAllBlank ? blank : [];
}
