import {allOf} from '../../model/fates.js';
import {type Effect, effectsOfDependency} from '../../model/manifest-change.js';
import {type Finding, finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {isSameKind} from '../../model/kinds.js';
import {type Group, hasAnnotation, type Identity, isGroup} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {fieldName} from '../../util/json.js';
import {listed} from '../../util/words.js';
import {effectsAt, fieldsOf, type GroupUnderChange} from '../count-effects.js';
import type {CountedVictims, Owner} from '../owner.js';
import {outOfReach, type Platform, unread, writableClaim} from '../platform.js';
import {POOL_LABEL, RANCHER_CLUSTER, RANCHER_DECODER} from './cluster.js';
import {etcdQuorum, roleFindings, roleReads} from './roles.js';

const RANCHER: Platform = {
  title: 'Rancher',
  bypass:
    'Scaling the group directly deletes a Machine at once, and Rancher soon creates a new one. Rancher copies a kubectl scale into its pool only from v2.13.2.',
};

const MACHINE_CONFIGS = 'rke-machine-config.cattle.io';
const OBJECT_SET = 'objectset.rio.cattle.io';

/** Upstream: `machineDeployments` in provisioningcluster/template.go. */
export const rancherOwner: Owner = {
  decoders: [RANCHER_DECODER],
  reads: (holder, known) => {
    if (!isGroup(holder)) return [];
    const place = placeOf(holder, known);
    return [...(place ? [{type: RANCHER_CLUSTER, filter: place}] : []), ...roleReads(holder, known)];
  },
  detect: ({holder: group}, snapshot) => {
    const place = isGroup(group) ? placeOf(group, snapshot) : undefined;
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
  edits: {
    isOwnKind: (kind) => isSameKind(kind, RANCHER_CLUSTER) || kind.apiGroup === MACHINE_CONFIGS,
    isMap: (kind, field) => isSameKind(kind, RANCHER_CLUSTER) && field === 'spec.rkeConfig.machinePools',
    effectsOn,
  },
  nameOf: poolNameOf,
  ownHook: `${ANNOTATION.preTerminateHook}/rke-bootstrap-cleanup`,
};

/** The group's own name is shortened with a hash when it is long, so it cannot be parsed. */
function poolNameOf({templateMetadata, labels}: Group): string | undefined {
  return templateMetadata.labels[POOL_LABEL] ?? labels[POOL_LABEL];
}

function placeOf(group: Group, snapshot: Snapshot): Identity | undefined {
  const {annotations, namespace, clusterName} = group;
  if (annotations[`${OBJECT_SET}/owner-gvk`] === `${RANCHER_CLUSTER.apiGroup}/v1, Kind=Cluster`) {
    return {
      namespace: annotations[`${OBJECT_SET}/owner-namespace`] ?? namespace,
      name: annotations[`${OBJECT_SET}/owner-name`] ?? clusterName,
    };
  }
  const cluster = poolNameOf(group) === undefined ? undefined : snapshot.clusterOf(group);
  const reference = cluster?.owners.find((owner) => isSameKind(owner, RANCHER_CLUSTER));
  return reference && {namespace, name: reference.name};
}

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

function effectsOn({group, proposal}: GroupUnderChange): Effect[] {
  const [place, name] = [placeOf(group, proposal.snapshot), poolNameOf(group)];
  if (!place || name === undefined) return [];
  const edit = proposal.editOf(RANCHER_CLUSTER, place.namespace, place.name);
  const config = proposal.snapshot
    .get(RANCHER_CLUSTER, place.namespace, place.name)
    ?.pools.find((pool) => pool.name === name)?.machineConfig;
  const path = ['spec', 'rkeConfig', 'machinePools', {name}];
  const pool = fieldName(path);
  const ofCluster =
    edit &&
    effectsAt(edit, group, {
      entry: {path, whenGone: `Rancher's Cluster no longer has the pool "${name}"`},
      count: [...path, 'quantity'],
      whenAbsent: () => ({
        replicas: 1,
        doubt: 'Rancher may instead leave the count of a pool without a quantity as it is.',
      }),
      rules: [
        ['replaces', ...fieldsOf(pool, 'machineConfigRef.name machineConfigRef.kind')],
        [
          'nothing',
          ...fieldsOf(
            pool,
            'displayName paused rollingUpdate drainBeforeDeleteTimeout machineDeploymentLabels machineDeploymentAnnotations',
          ),
        ],
        ['may-replace', pool],
        // Rancher installs a new Kubernetes version, and its settings, on the Machines that there are.
        ['nothing', 'spec.kubernetesVersion'],
        [
          'elsewhere',
          'metadata',
          ...fieldsOf('spec.rkeConfig', 'machinePools upgradeStrategy etcd chartValues additionalManifest'),
        ],
      ],
    });
  return [
    ...(ofCluster ?? []),
    ...effectsOfDependency(
      config && proposal.editOf({...config, apiGroup: MACHINE_CONFIGS}, place.namespace, config.name),
    ),
  ];
}
