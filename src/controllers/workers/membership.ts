import {LABEL} from '../../model/keys.js';
import {isSameKind} from '../../model/kinds.js';
import {
  conditionOf,
  controllingReference,
  type Group,
  type Machine,
  MACHINE,
  oldestFirst,
} from '../../model/objects.js';
import type {Read} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {byName, remember} from '../../util/collections.js';
import {containsAll} from '../../util/json.js';
import {MACHINE_DEPLOYMENT, MACHINE_SET, type MachineDeployment, type MachineSet} from './objects.js';

/** Whoever owns them. */
export function machinesMatching(snapshot: Snapshot, set: MachineSet): readonly Machine[] {
  return snapshot.memoMachines(set, findMatching);
}

function findMatching(snapshot: Snapshot, {namespace, selector, clusterName}: MachineSet): Machine[] {
  return snapshot.labelled(MACHINE, namespace, {...selector.labels, [LABEL.clusterName]: clusterName});
}

/**
 * Its own Machines whose labels still match, and the orphans it is about to adopt. In name order, which ranking then keeps cheaply.
 * Upstream: `getAndAdoptMachinesForMachineSet`.
 */
export function machinesOfSet(snapshot: Snapshot, set: MachineSet): readonly Machine[] {
  return snapshot.memoMachines(set, findOwn);
}

function findOwn(snapshot: Snapshot, set: MachineSet): Machine[] {
  const belongs = (machine: Machine): boolean => (controllingReference(machine)?.uid ?? set.uid) === set.uid;
  return machinesMatching(snapshot, set).filter(belongs).sort(byName);
}

/** In creation order. Upstream: `getAndAdoptMachineSetsForDeployment`. */
export function setsOfDeployment(snapshot: Snapshot, deployment: MachineDeployment): readonly MachineSet[] {
  const known = snapshot.memo(findSets, () => new Map<MachineDeployment, readonly MachineSet[]>());
  return remember(known, deployment, () => findSets(snapshot, deployment));
}

function findSets(snapshot: Snapshot, deployment: MachineDeployment): MachineSet[] {
  const matching = snapshot.labelled(MACHINE_SET, deployment.namespace, deployment.selector.labels);
  const orphans = matching.filter((set) => !controllingReference(set));
  return [...snapshot.controlledBy(MACHINE_SET, deployment), ...orphans].sort(oldestFirst);
}

export function deploymentOfSet(snapshot: Snapshot, set: MachineSet): MachineDeployment | undefined {
  const controller = controllingReference(set);
  if (controller) {
    const isDeployment = isSameKind(controller, MACHINE_DEPLOYMENT);
    const owner = isDeployment ? snapshot.get(MACHINE_DEPLOYMENT, set.namespace, controller.name) : undefined;
    return owner?.uid === controller.uid ? owner : undefined;
  }
  const adopts = ({selector}: MachineDeployment): boolean =>
    Object.keys(selector.labels).length > 0 && containsAll(set.labels, selector.labels);
  return snapshot.labelled(MACHINE_DEPLOYMENT, set.namespace, {[LABEL.clusterName]: set.clusterName}).find(adopts);
}

/** Remediation waits for the control plane, so only then does that matter to workers. */
export function controlPlaneIfRemediating(group: Group, known: Snapshot): Read[] {
  const reference = known.clusterOf(group)?.controlPlaneRef;
  const isFlagged = (machine: Machine): boolean =>
    (['oldStyle', 'newStyle'] as const).some(
      (style) => conditionOf(machine, style, 'OwnerRemediated')?.status === 'False',
    );
  const isRemediating = known.memo(controlPlaneIfRemediating, () => known.all(MACHINE).some(isFlagged));
  return reference && isRemediating
    ? [{type: reference, filter: {namespace: group.namespace, name: reference.name}}]
    : [];
}
