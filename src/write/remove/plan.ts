/** From the Machines that are named to the writes that take exactly those. */

import {controllerOf} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import {isHeld} from '../../model/hold-note.js';
import {type Group, isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {checkColumns} from '../../plan/explain.js';
import {planGroup} from '../../plan/plan-group.js';
import {groupOfMachine, whereRead} from '../../plan/targets/resolve.js';
import {groupBy, uniqueBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {limitRefusals} from '../guards.js';
import {type Step, type Waiting, type WritePlan, writePlan, writeSteps} from '../write-plan.js';
import {jointRefusals, removalRefusals} from './guards.js';
import {removalOf} from './removal.js';
import type {GuardedRemoval, Removal, RemovalRequest} from './types.js';

export function planRemove(
  snapshot: Snapshot,
  machines: readonly Machine[],
  request: RemovalRequest & Waiting,
): WritePlan {
  return planRemoveFrom(
    snapshot,
    groupBy(machines, (machine) => groupOfMachine(snapshot, machine)),
    request,
  );
}

export function planRemoveFrom(
  snapshot: Snapshot,
  byGroup: ReadonlyMap<Group, readonly Machine[]>,
  request: RemovalRequest & Waiting,
): WritePlan {
  if (request.replicas !== undefined && byGroup.size > 1)
    throw new UsageError(
      '--replicas states the count of one group, and these Machines are of several.',
      'Remove them group by group.',
    );

  const groups = [...byGroup].map(([group, named]) =>
    inBatches(snapshot, guardedRemoval(snapshot, group, named, request)),
  );
  const [removals, batches] = [groups.map(({whole}) => whole), groups.flatMap((one) => one.batches)];
  checkColumns(
    removals.map(({plan}) => plan),
    whereRead(snapshot),
  );
  const own = groups.flatMap(({refusals}) => refusals);
  const joint = jointRefusals(snapshot, removals).filter(
    ({code}) => !own.some((one) => one.code === code) && (code !== 'etcd-members' || request.batch !== 1),
  );
  const named = [...byGroup.values()].flat();
  const {wait, timeout} = request;
  // Only the last batch need not be seen to go.
  const inTurn = (batch: Removal): Step => ({
    type: 'remove-batch',
    batch,
    timeout,
    wait: batch === batches.at(-1) ? wait : 'gone',
  });
  return writePlan({
    operation: 'remove',
    snapshot,
    named,
    plans: removals.map(({plan}) => plan),
    steps: batches.length > 1 ? batches.map(inTurn) : removalSteps(removals, request),
    refusals: [...own, ...joint, ...limitRefusals(named, request.maxDeletions)],
  });
}

export function removalSteps(removals: readonly Removal[], {wait, timeout}: Waiting): Step[] {
  return [
    ...removals.flatMap((removal) => writeSteps(removal, {wait, timeout})),
    {type: 'watch', removals, wait, timeout},
  ];
}

/** The whole has to pass the guards, and so has the first batch. The others meet them at their turn. */
function inBatches(
  snapshot: Snapshot,
  whole: GuardedRemoval,
): {whole: Removal; batches: Removal[]; refusals: readonly Finding[]} {
  const {group, named, request, count, refusals} = whole;
  if (request.batch === undefined) return {whole, batches: [], refusals};
  // A control plane paces itself, and may not take the counts in between.
  if (controllerOf(group).goesOneAtATime) return {whole, batches: [whole], refusals};
  let [from, left] = [count.from, named.length];
  const batches = inTurns(snapshot, group, named, request.batch).map((machines): Removal => {
    left -= machines.length;
    const own = {from, to: Math.min(count.to + left, from)};
    from = own.to;
    const edits = whole.edits.filter(({machine}) => machines.includes(machine));
    return {...whole, named: machines, count: own, edits, scales: whole.scales && own.to < own.from};
  });
  const [first] = batches;
  if (!first || batches.length === 1) return {whole, batches, refusals};
  const ofFirst = guardedRemoval(snapshot, group, first.named, {...request, replicas: first.count.to}).refusals;
  return {
    whole,
    batches,
    refusals: uniqueBy([...refusals.filter(({code}) => code !== 'etcd-members'), ...ofFirst], ({code}) => code),
  };
}

/** In the controller's own order, so that no batch is overtaken by a Machine of a later one. */
export function inTurns(snapshot: Snapshot, group: Group, machines: readonly Machine[], size: number): Machine[][] {
  const ranks = new Map(planGroup(snapshot, group).machines.map(({uid, rank}) => [uid, rank]));
  const hasBegun = (machine: Machine): boolean => isDeleting(machine) || isHeld(machine);
  const living = machines
    .filter((machine) => !hasBegun(machine))
    .sort((a, b) => (ranks.get(a.uid) ?? 0) - (ranks.get(b.uid) ?? 0));
  const turns = groupBy(living.entries(), ([index]) => Math.floor(index / size));
  return [machines.filter(hasBegun), ...[...turns.values()].map((turn) => turn.map(([, machine]) => machine))].filter(
    ({length}) => length > 0,
  );
}

export function guardedRemoval(...terms: Parameters<typeof removalOf>): GuardedRemoval {
  const removal = removalOf(...terms);
  return {...removal, refusals: removalRefusals(terms[0], removal)};
}
