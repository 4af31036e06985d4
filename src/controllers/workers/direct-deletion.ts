/** What workers' controllers do about a Machine that someone else deletes: rank it first, or replace it. */

import {ANNOTATION} from '../../model/keys.js';
import {isDeleting} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {textAt, valueAt} from '../../util/json.js';
import {listed, listedWith} from '../../util/words.js';
import type {Controller, Standing} from '../controller.js';
import {moveTarget} from './machine-set/moves.js';
import {DELETING_SCORE, scoresFor} from './machine-set/ranking.js';
import {isCreationDisabled, toPolicy} from './machine-set/reconcile.js';
import {machinesOfSet} from './membership.js';
import type {MachineSet, Templated} from './objects.js';
import {failedPreflight} from './preflight.js';
import {WORKER_RULES} from './rules.js';
import {type WorkerWorld, workerWorld} from './world.js';

type SetsOf<G extends Templated> = (snapshot: Snapshot, group: G) => readonly MachineSet[];
/** The set that makes the group's new Machines. Undefined if a rollout has yet to create it. */
type CurrentSetOf<G extends Templated> = (world: WorkerWorld, group: G) => MachineSet | undefined;

export function directDeletion<G extends Templated>(
  setsOf: SetsOf<G>,
  currentOf: CurrentSetOf<G>,
): Pick<Controller<G>, 'deletingFirst' | 'creation'> {
  const setsInPlay: SetsOf<G> = (snapshot, group) =>
    setsOf(snapshot, group).filter((set) => set.replicas > 0 || machinesOfSet(snapshot, set).length > 0);
  const inAnyRelease = (standing: Standing<G>, ask: (world: WorkerWorld) => string | undefined): string | undefined =>
    WORKER_RULES.rulesDuring(standing.release.range)
      .map((rules) => ask(workerWorld(standing, rules, true)))
      .find(Boolean);

  return {
    deletingFirst: {
      whyNot: (standing) =>
        inAnyRelease(standing, (world) => {
          const [{rules, snapshot}, {group}] = [world, standing];
          const [set, another] = setsInPlay(snapshot, group);
          if (!set || another || set !== currentOf(world, group) || moveTarget(set, rules))
            return 'its Machines are not all in its current MachineSet';
          const isFirst = (order: string | undefined): boolean =>
            scoresFor({rules, policy: toPolicy(order) ?? 'Random'}).marked < DELETING_SCORE;
          return rules.countsDeleting && isFirst(set.order) && isFirst(group.order)
            ? undefined
            : 'its release of Cluster API may not rank a deleted Machine first';
        }),
      hasTakenCount: (snapshot, group, count) => {
        const sets = setsInPlay(snapshot, group);
        // A rollout that began meanwhile has counts of its own.
        const hasArrived = sets.length > 1 ? group.hasObservedSpec : sets.every(({replicas}) => replicas <= count);
        return group.replicas <= count && hasArrived && sets.every(({hasObservedSpec}) => hasObservedSpec);
      },
    },
    creation: {
      templates: ({templateSpec}) =>
        [templateSpec.infrastructureRef, valueAt(templateSpec, 'bootstrap', 'configRef')].flatMap((reference) => {
          const [apiGroup = '', kind, name] = ['group', 'kind', 'name'].map((key) => textAt(reference, key));
          return kind && name ? {apiGroup, kind, name} : [];
        }),
      obstacle: (standing, named) =>
        inAnyRelease(standing, (world) => {
          const {snapshot, group} = standing;
          const set = currentOf(world, group);
          // Only the releases that read the value write "false".
          if (set && isCreationDisabled(set, world) && set.annotations[ANNOTATION.disableCreate] !== 'false')
            return `MachineSet ${set.name} has the annotation ${ANNOTATION.disableCreate}`;
          const machines = setsOf(snapshot, group).flatMap((one) => machinesOfSet(snapshot, one));
          const lingering = machines.filter((machine) => isDeleting(machine) && !named.has(machine.uid));
          return world.rules.countsDeleting && lingering.length > 0 && machines.length > group.replicas
            ? `${listedWith(lingering, 'is', 'are')} still being deleted, and the controller counts that beside ${listed(machines.filter((one) => !lingering.includes(one)))}`
            : failedPreflight(world, set ?? group);
        }),
    },
  };
}
