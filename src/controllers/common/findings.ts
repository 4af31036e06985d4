/** Findings about what is under way or held back, shared by workers and control planes. */
import {kubectlCommand, qualifiedName} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import type {Finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import type {GroupObject, Machine} from '../../model/objects.js';
import {listed, listedWith} from '../../util/words.js';
import {pauseOf} from './pause.js';
import type {ScaleDown} from './scale-down.js';

export interface Victims {
  readonly sure: readonly Machine[];
  readonly possible: readonly Machine[];
}

export function describeVictims({sure, possible}: Victims): string {
  const clauses = [
    ...(sure.length > 0 ? [`${listed(sure)} would go`] : []),
    ...(possible.length > 0 ? [`${listed(possible, 'or')} might go`] : []),
  ];
  return clauses.join(', and ') || 'no Machine would go';
}

export function allOf({sure, possible}: Victims): Machine[] {
  return [...sure, ...possible];
}

export function pausedFinding({inventory}: ScaleDown, object: GroupObject, victims: Victims): Finding {
  const {namespace, clusterName: name} = object;
  const isCluster = pauseOf(inventory, object) === 'cluster';
  const cause = isCluster
    ? `Cluster ${name} is paused`
    : `${targetName(object)} has the annotation ${ANNOTATION.paused}`;
  const resume = isCluster
    ? ['patch', qualifiedName({kind: 'Cluster', namespace, name}), '--type=merge', '-p', '{"spec":{"paused":false}}']
    : ['annotate', qualifiedName(object), `${ANNOTATION.paused}-`];
  const message = `${cause}, so a lower count deletes nothing now. On resuming, ${describeVictims(victims)}.`;
  return finding('warning', 'paused', message, {
    machines: allOf(victims),
    fix: kubectlCommand(inventory, namespace, ...resume),
  });
}

export function stalledFinding(object: GroupObject, problem: string, victims: Victims): Finding {
  const message = `The controller does nothing for ${targetName(object)}: ${problem}. Once that is fixed, ${describeVictims(victims)}.`;
  return finding('error', 'stalled', message, {machines: allOf(victims)});
}

export function absorbedFinding(machines: readonly Machine[], isNews: boolean): Finding {
  const message = `${listedWith(machines, 'is already deleting and uses', 'are already deleting and use')} up ${isNews ? 'the decrement' : 'the last decrement'}, so fewer others go, marked or not.`;
  return finding(isNews ? 'warning' : 'info', 'absorbed', message, {machines});
}

export function pendingFinding(count: number, machines: readonly Machine[]): Finding {
  const message = `There are already more Machines than the count of ${count} allows for. The controller needs no further change to delete one, so a mark or unmark now picks the victim.`;
  return finding('warning', 'scale-down-pending', message, {machines});
}

export function groupDeletingFinding(object: GroupObject, machines: readonly Machine[]): Finding {
  const message = `${targetName(object)} is being deleted, so all of its Machines go, whatever the count.`;
  return finding('warning', 'group-deleting', message, {machines});
}
