/** A ranking of some of the Machines would be confidently wrong, so there is none without all of them. */
import {pauseOf} from '../controllers/common/pause.js';
import {machinesMatching, setsOfDeployment} from '../controllers/common/workers/membership.js';
import type {Group} from '../controllers/groups.js';
import {controlPlaneMachines} from '../controllers/kubeadm/membership.js';
import {dumpCommand} from '../model/dump-command.js';
import type {Inventory} from '../model/inventory.js';
import {targetName, type Kind} from '../model/kinds.js';
import {controllingReference, type GroupObject, type KubeadmControlPlane, type MachineSet} from '../model/objects.js';
import {sumBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';

const NEEDED_KINDS: Readonly<Record<Group['kind'], readonly Kind[]>> = {
  MachineSet: ['Machine'],
  MachineDeployment: ['Machine', 'MachineSet'],
  KubeadmControlPlane: ['Machine', 'Cluster'],
  MachinePool: [],
  OtherControlPlane: [],
};

export function missingKind(inventory: Inventory, group: Group): UserError | undefined {
  if (group.kind === 'OtherControlPlane' || (group.replicas === 0 && group.statusReplicas === 0)) return undefined;
  const gap = NEEDED_KINDS[group.kind].map((kind) => inventory.gap(kind)).find(Boolean);
  return gap && new UserError(`Cannot rank ${targetName(group)}: ${gap.cause}.`, gap.remedy);
}

export function missingObjects(inventory: Inventory, group: Group): UserError | undefined {
  if (group.kind === 'OtherControlPlane' || group.kind === 'MachinePool') return undefined;
  const isDump = inventory.snapshot.origin.kind === 'files';
  const incomplete = (problem: string): UserError =>
    new UserError(
      `Cannot rank ${targetName(group)}: ${problem}.`,
      isDump ? `Make a complete dump: ${dumpCommand(group.namespace)}` : 'Check its owner references and labels.',
    );
  if (group.kind === 'KubeadmControlPlane' && !inventory.get('Cluster', group.namespace, group.clusterName)) {
    return incomplete(`its Cluster "${group.clusterName}" is not there, and with it the failure domains`);
  }
  // A live list is complete whatever a status says. A dump may have been filtered or cut.
  if (!isDump) return undefined;

  const sets = group.kind === 'MachineDeployment' ? setsOfDeployment(inventory, group) : [group];
  for (const set of sets) {
    const present = presentMachines(inventory, set);
    if (present < set.statusReplicas && (present === 0 || !pauseOf(inventory, set))) {
      return incomplete(
        `${targetName(set)} reports ${counted(set.statusReplicas, 'Machine')}, but the dump has ${present}`,
      );
    }
  }
  const reported = sumBy<GroupObject>(sets, ({statusReplicas}) => statusReplicas);
  const lacksSet = reported < group.statusReplicas && (sets.length === 0 || hasMachinesOfAbsentSet(inventory, group));
  return lacksSet ? incomplete('the dump lacks at least one of its MachineSets') : undefined;
}

/** Generous on purpose: a Machine that has just lost its labels is still in its set's status. */
function presentMachines(inventory: Inventory, group: MachineSet | KubeadmControlPlane): number {
  if (group.kind === 'KubeadmControlPlane')
    return controlPlaneMachines(inventory, group.namespace, group.clusterName).length;
  const owned = inventory.remember(group, 'controlled', (asRead) => asRead.controlledBy('Machine', group)).length;
  if (owned >= group.statusReplicas) return owned;
  const orphans = machinesMatching(inventory, group).filter((machine) => !controllingReference(machine));
  return owned + orphans.length;
}

function hasMachinesOfAbsentSet(inventory: Inventory, group: GroupObject): boolean {
  if (group.kind !== 'MachineDeployment') return false;
  const machines = inventory.labelled('Machine', group.namespace, group.selector.labels);
  return (
    machines.length < group.statusReplicas ||
    machines.some((machine) => {
      const owner = controllingReference(machine);
      return owner?.kind === 'MachineSet' && !inventory.get('MachineSet', group.namespace, owner.name);
    })
  );
}
