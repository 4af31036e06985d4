import {finding} from '../../advice/finding.js';
import {controllerOf} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {LABEL} from '../../model/keys.js';
import {hasLabel, isDeleting, MACHINE, type Machine} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import {listed} from '../../util/words.js';
import type {Removal} from './removal.js';

const ETCD_ROLE = 'rke.cattle.io/etcd-role';

export function hasEtcdRole(machine: Machine): boolean {
  return hasLabel(machine, ETCD_ROLE) && machine.labels[ETCD_ROLE] !== 'false';
}

/** Outside a control plane nothing removes etcd members one at a time, so several at once can lose quorum. */
export function etcdRefusals(inventory: Inventory, removals: readonly Pick<Removal, 'group' | 'named'>[]): Finding[] {
  const named = removals
    .filter(({group}) => !controllerOf(group).goesOneAtATime)
    .flatMap((removal) => removal.named.filter((one) => hasEtcdRole(one) && !isDeleting(one)));
  return [...groupBy(named, ({clusterName}) => clusterName)].flatMap(([clusterName, members]) => {
    const inCluster = inventory.labelled(MACHINE, members[0]?.namespace ?? '', {[LABEL.clusterName]: clusterName});
    const machines = [...members, ...inCluster.filter((machine) => hasEtcdRole(machine) && isDeleting(machine))];
    const message = `${listed(machines)} all run etcd and would go at the same time, which can lose quorum. Remove one, and wait until it is gone.`;
    return machines.length > 1 ? [finding('error', 'etcd-members', message, {machines})] : [];
  });
}
