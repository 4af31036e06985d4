/** The labels that a user names. `node:KEY` is a label of the Machine's Node, and `zone` its failure domain. */

import {nodeOf} from '../controllers/groups.js';
import type {Machine} from '../model/objects.js';
import {isOfNode, NODE_PREFIX} from '../model/selector.js';
import {Snapshot} from '../model/snapshot.js';
import {UserError} from '../util/errors.js';
import type {StringMap} from '../util/json.js';
import {nearest} from './targets/resolve.js';

export function labelsOf(snapshot: Snapshot, machine: Machine): StringMap {
  const ofNode = Object.entries(nodeOf(snapshot, machine)?.labels ?? {});
  return ofNode.length > 0
    ? {...machine.labels, ...Object.fromEntries(ofNode.map(([key, value]) => [NODE_PREFIX + key, value]))}
    : machine.labels;
}

export function labelValue(snapshot: Snapshot, machine: Machine, label: string): string | undefined {
  const labels = isOfNode(label) ? (nodeOf(snapshot, machine)?.labels ?? {}) : machine.labels;
  const key = isOfNode(label) ? label.slice(NODE_PREFIX.length) : label;
  const own = Object.hasOwn(labels, key) ? labels[key] : undefined;
  return label === 'zone' ? (machine.failureDomain ?? own) : own;
}

export const NODE_LABEL_HINT = `For a label of the Nodes, put ${NODE_PREFIX} before it.`;

/** A label that no Machine has would show or balance nothing, and the result would still seem even. */
export function checkLabels(
  snapshot: Snapshot,
  where: string,
  machines: readonly Machine[],
  labels: readonly string[],
): void {
  const absent = labels.find(
    (label) => machines.length > 0 && machines.every((machine) => labelValue(snapshot, machine, label) === undefined),
  );
  if (absent === undefined) return;
  const known = nearest(
    absent,
    machines.flatMap((machine) => Object.keys(labelsOf(snapshot, machine))),
  );
  throw new UserError(
    `No Machine ${where} has ${absent === 'zone' ? 'a failure domain' : `the label "${absent}"`}.`,
    [isOfNode(absent) ? '' : NODE_LABEL_HINT, known.length > 0 ? `Nearest: ${known.join(', ')}` : ''].join(' ').trim(),
  );
}
