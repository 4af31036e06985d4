import type {Inventory} from '../../model/inventory.js';
import {isSameKind} from '../../model/kinds.js';
import {controllingReference, MACHINE} from '../../model/objects.js';
import {sumBy} from '../../util/collections.js';
import {setsOfDeployment} from '../common/workers/membership.js';
import {MACHINE_SET, type MachineDeployment} from '../common/workers/objects.js';
import {missingFromSet} from '../machine-set/completeness.js';

export function missingFromDeployment(inventory: Inventory, deployment: MachineDeployment): string | undefined {
  const sets = setsOfDeployment(inventory, deployment);
  const inSets = sets.map((set) => missingFromSet(inventory, set)).find(Boolean);
  if (inSets || inventory.isComplete(MACHINE_SET)) return inSets;
  const isShort = sumBy(sets, ({statusReplicas}) => statusReplicas) < deployment.statusReplicas;
  const lacksSet = isShort && (sets.length === 0 || showsAbsentSet(inventory, deployment));
  return lacksSet ? 'the dump lacks at least one of its MachineSets' : undefined;
}

function showsAbsentSet(inventory: Inventory, {namespace, selector, statusReplicas}: MachineDeployment): boolean {
  const machines = inventory.labelled(MACHINE, namespace, selector.labels);
  return (
    machines.length < statusReplicas ||
    machines
      .map(controllingReference)
      .some((owner) => owner && isSameKind(owner, MACHINE_SET) && !inventory.get(MACHINE_SET, namespace, owner.name))
  );
}
