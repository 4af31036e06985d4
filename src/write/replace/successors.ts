import {machinesOf} from '../../controllers/groups.js';
import type {Quorum} from '../../controllers/quorum.js';
import {hasReadyNode, nodeReport} from '../../model/health.js';
import {targetName} from '../../model/kinds.js';
import {type Group, isDeleting, type Machine, oldestFirst} from '../../model/objects.js';
import type {ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest, type Suggestion} from '../../model/suggestions.js';
import {ownershipOf, suggestScaling} from '../../owners/ownership.js';
import {namesOf} from '../../util/collections.js';
import {formatTime} from '../../util/time.js';
import {counted, listed} from '../../util/words.js';
import type {Replacement} from './replacement.js';

export function noteFor(
  snapshot: Snapshot,
  {group: old, scope, replicas}: Replacement,
  batch: readonly Machine[],
  raisedTo: number | undefined,
): ReplaceNote {
  const group = snapshot.find(old) ?? old;
  return {
    version: 1,
    role: 'batch',
    time: formatTime(snapshot.now),
    group: group.uid,
    replicas,
    raisedTo,
    generation: raisedTo === undefined ? undefined : group.generation,
    unready: namesOf(othersThan(snapshot, group, batch).filter((machine) => !hasReadyNode(machine))),
    readyReplicas: group.readyReplicas,
    ...scope,
  };
}

/** The group's Machines that are to stay, oldest first. */
export function othersThan(snapshot: Snapshot, group: Group, batch: readonly Machine[]): Machine[] {
  return machinesOf(snapshot, group)
    .filter((machine) => !isDeleting(machine) && !batch.some(({uid}) => uid === machine.uid))
    .sort(oldestFirst);
}

/** What the group still lacks before it can do without the batch, to complete "Waiting for ...". */
export function whatIsLacking(
  snapshot: Snapshot,
  group: Group,
  batch: readonly Machine[],
  note: ReplaceNote,
  quorum: Quorum | undefined,
): string | undefined {
  const others = othersThan(snapshot, group, batch);
  if (others.length < note.replicas)
    return `the controller to make ${counted(note.replicas - others.length, 'new Machine')}`;

  const problemOf = (machine: Machine): string | undefined => {
    if (quorum) return quorum.problemOf(machine);
    return hasReadyNode(machine) || note.unready.includes(machine.name)
      ? undefined
      : machine.node === undefined
        ? 'has no Node yet'
        : 'has a Node that is not Ready';
  };
  const pending = others.filter(problemOf).map((machine) => `${machine.name}, which ${problemOf(machine) ?? ''}`);
  if (pending.length > 0) return listed(pending);
  if (quorum?.problem) return `${targetName(group)}, as ${quorum.problem}`;
  // Where Machines do not report on their Nodes, only their group's status does.
  const wanted = note.readyReplicas + (note.raisedTo ?? note.replicas) - note.replicas;
  const isStatusNeeded =
    note.readyReplicas > 0 && !others.some(nodeReport) && group.replicas === (note.raisedTo ?? note.replicas);
  return isStatusNeeded && group.readyReplicas < wanted
    ? `${targetName(group)} to report ${wanted} Ready Nodes`
    : undefined;
}

/** Takes the newest Machines away again, or only the count if there are none, and then clears the notes. */
export function suggestBackingOut(
  snapshot: Snapshot,
  group: Group,
  batch: readonly Machine[],
  {replicas}: ReplaceNote,
): Suggestion {
  const added = othersThan(snapshot, group, batch).slice(Math.max(replicas - batch.length, 0));

  const lower =
    added.length > 0
      ? suggest('remove', added, {replicas, dropsTerms: true})
      : suggestScaling(ownershipOf(snapshot, group), replicas);
  const clear = suggest('unmark', batch);
  return lower ? {...lower, role: 'given', next: clear} : clear;
}
