import {isSameKind, targetName} from '../../model/kinds.js';
import {controllingReference, type Machine, MACHINE} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {sumBy} from '../../util/collections.js';
import {areEquivalent} from '../../util/json.js';
import {lacking, missingMachines} from '../completeness.js';
import {machinesMatching, setsOfDeployment} from './membership.js';
import {MACHINE_SET, type MachineDeployment, type MachineSet, type Templated} from './objects.js';

export function missingFromSet(snapshot: Snapshot, set: MachineSet): string | undefined {
  const hasSelector = Object.keys(set.selector.labels).length > 0 || set.selector.hasUnsupportedExpression;
  if (!hasSelector && !snapshot.isComplete(MACHINE_SET))
    return lacking('the selector', [targetName(set)], 'which Machines are its own');
  // Generous on purpose: a Machine that has just lost its labels is still in its set's status.
  return missingMachines(snapshot, set, () => {
    const owned = snapshot.memoMachines(set, findControlled);
    if (owned.length >= set.statusReplicas) return owned;
    return [...owned, ...machinesMatching(snapshot, set).filter((machine) => !controllingReference(machine))];
  });
}

function findControlled(snapshot: Snapshot, set: MachineSet): Machine[] {
  return snapshot.controlledBy(MACHINE, set);
}

export function missingFromDeployment(snapshot: Snapshot, deployment: MachineDeployment): string | undefined {
  const sets = setsOfDeployment(snapshot, deployment);
  const inSets = sets.map((set) => missingFromSet(snapshot, set)).find(Boolean);
  if (inSets || snapshot.isComplete(MACHINE_SET)) return inSets;
  const isShort = sumBy(sets, ({statusReplicas}) => statusReplicas) < deployment.statusReplicas;
  const lacksSet = isShort && (sets.length === 0 || showsAbsentSet(snapshot, deployment));
  if (lacksSet) return 'the dump lacks at least one of its MachineSets';

  const inUse = sets.filter(({replicas}) => replicas > 0);
  const undated = inUse.length > 1 ? inUse.filter(({createdAt}) => createdAt === undefined) : [];
  const isBlank = ({templateSpec}: Templated): boolean => areEquivalent(templateSpec, {});
  const blank = [deployment, ...inUse].filter(isBlank);
  return (
    lacking(
      'spec.replicas',
      !deployment.statesCount && deployment.statusReplicas > 1 ? [targetName(deployment)] : [],
      'how many should stay',
    ) ??
    lacking('the creation time', undated.map(targetName), 'which set shrinks first') ??
    lacking('the template', blank.length <= inUse.length ? blank.map(targetName) : [], 'whether a rollout is due')
  );
}

function showsAbsentSet(snapshot: Snapshot, {namespace, selector, statusReplicas}: MachineDeployment): boolean {
  const machines = snapshot.labelled(MACHINE, namespace, selector.labels);
  return (
    machines.length < statusReplicas ||
    machines
      .map(controllingReference)
      .some((owner) => owner && isSameKind(owner, MACHINE_SET) && !snapshot.get(MACHINE_SET, namespace, owner.name))
  );
}
