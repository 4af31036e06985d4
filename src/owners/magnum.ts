/** OpenStack Magnum keeps the count in its database. It has two drivers, and both resize in `resize_cluster`. */

import {CLUSTER, isA, isGroup} from '../model/objects.js';
import {commandLine} from '../model/suggestions.js';
import {helmReleaseOf} from './appliers/helm.js';
import type {Claim, OpenClaim, Owner} from './owner.js';

const NAMESPACE = 'magnum-system';
const SERVER_ID = /^openstack:\/\/.*\/([\da-f-]+)$/i;

export const magnumOwner: Owner = {detect: (below) => topologyDriver(below) ?? helmDriver(below)};

/** magnum-cluster-api. An autoscaled node group has no count in the topology, and so never gets here. */
function topologyDriver({holder, field}: OpenClaim): Claim | undefined {
  const uuid = holder.labels['cluster-uuid'];
  if (!isA(holder, CLUSTER) || holder.namespace !== NAMESPACE || !uuid) return undefined;
  const nodeGroup = field?.entryName;
  return {
    owner: {kind: 'Magnum', name: uuid, writable: false},
    neverRun: 'OpenStack Magnum',
    description: `OpenStack Magnum keeps the count in its database, for the cluster ${uuid}.`,
    bypass:
      "Scaling the group directly deletes a Machine at once, and Magnum puts the count back at the node group's next update.",
    field,
    holder: undefined,
    change: ({from, to, machines}) => {
      if (nodeGroup === undefined)
        return `change the number of masters from ${from} to ${to} in Magnum, if it allows that.`;
      const servers = machines.flatMap(({providerID = ''}) => SERVER_ID.exec(providerID)?.[1] ?? []);
      // Magnum marks the Machines of these servers itself.
      const removals = servers.flatMap((server) => ['--nodes-to-remove', server]);
      return `resize the node group: ${commandLine(['openstack', 'coe', 'cluster', 'resize', uuid, `${to}`, '--nodegroup', nodeGroup, ...removals])}`;
    },
  };
}

/** magnum-capi-helm. The prefix of its namespaces can be configured, and another one passes for plain Helm. */
function helmDriver({holder, field}: OpenClaim): Claim | undefined {
  const release = helmReleaseOf(holder);
  if (!isGroup(holder) || !release || !holder.namespace.startsWith('magnum-') || holder.namespace === NAMESPACE)
    return undefined;
  return {
    owner: {kind: 'Magnum', name: release, writable: false},
    neverRun: 'OpenStack Magnum',
    description: `OpenStack Magnum keeps the count in its database, and applies it with the Helm release ${release}.`,
    bypass:
      "Scaling the group directly deletes a Machine at once, and leaves Magnum's count wrong until a later resize sets it again.",
    field,
    holder: undefined,
    change: ({from, to}) =>
      `resize the node group from ${from} to ${to} with openstack coe cluster resize. This driver ignores --nodes-to-remove, so the Machines have to be marked first. A resize upgrades the whole release, which can start a rollout.`,
  };
}
