import {allOf} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {hasAnnotation, isGroup} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {listed} from '../../util/words.js';
import type {CountedVictims, Owner} from '../owner.js';
import {outOfReach, type Platform, unread, writableClaim} from '../platform.js';
import {POOL_LABEL, poolNameOf, RANCHER_CLUSTER, RANCHER_DECODER, rancherClusterOf} from './cluster.js';
import {etcdQuorum, roleFindings, roleReads} from './roles.js';

const RANCHER: Platform = {
  title: 'Rancher',
  bypass:
    'Scaling the group directly deletes a Machine at once, and Rancher soon creates a new one. Rancher copies a kubectl scale into its pool only from v2.13.2.',
};

/** Upstream: `machineDeployments` in provisioningcluster/template.go. */
export const rancherOwner: Owner = {
  decoders: [RANCHER_DECODER],
  reads: (holder, known) => {
    if (!isGroup(holder)) return [];
    const place = rancherClusterOf(holder, known);
    return [...(place ? [{type: RANCHER_CLUSTER, filter: place}] : []), ...roleReads(holder, known)];
  },
  detect: ({holder: group}, snapshot) => {
    const place = isGroup(group) ? rancherClusterOf(group, snapshot) : undefined;
    if (!place || !isGroup(group)) return undefined;
    const cluster = snapshot.get(RANCHER_CLUSTER, place.namespace, place.name);
    if (!cluster) return unread(RANCHER, {type: RANCHER_CLUSTER, ...place}, snapshot);
    const entryName = poolNameOf(group);
    const index = cluster.pools.findIndex(({name}) => name === entryName);
    const pool = cluster.pools[index];
    if (!pool) return outOfReach(RANCHER, cluster, 'None of its pools is the one that this group is labelled with.');
    if (pool.quantity === undefined)
      return outOfReach(RANCHER, cluster, `Its pool "${pool.name}" has no quantity, and the plugin never adds one.`);
    const path = ['spec', 'rkeConfig', 'machinePools', index, 'quantity'];
    const field = {object: cluster, path, entryName, replicas: pool.quantity, provenance: pool.provenance};
    return writableClaim(RANCHER, field, [cluster.isRejected && 'its condition RKECluster is False']);
  },
  consequences: (loss, snapshot) => [...roleFindings(loss, snapshot), ...undrained(loss, snapshot)],
  quorum: etcdQuorum,
  nameOf: poolNameOf,
  ownHook: `${ANNOTATION.preTerminateHook}/rke-bootstrap-cleanup`,
};

function undrained(loss: CountedVictims, snapshot: Snapshot): Finding[] {
  const machines = allOf(loss).filter((machine) => {
    const poolName = machine.labels[POOL_LABEL];
    if (poolName === undefined) return false;
    const {pools = []} = snapshot.get(RANCHER_CLUSTER, machine.namespace, machine.clusterName) ?? {};
    return (
      hasAnnotation(machine, ANNOTATION.excludeDrain) || pools.some(({name, drains}) => name === poolName && !drains)
    );
  });
  const message = `Rancher does not drain the Nodes of this pool, so the Pods on ${listed(machines)} would be killed with no eviction and no regard for disruption budgets. Drain them yourself first, or set drainBeforeDelete on the pool.`;
  return machines.length > 0 ? [finding('warning', 'not-drained', message, {machines})] : [];
}
