import {topologyEntryName} from '../../controllers/groups.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Finding, finding} from '../../model/findings.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import {
  type ApiObject,
  CLUSTER,
  type Cluster,
  type Group,
  hasAnnotation,
  hasLabel,
  isGroup,
  type TopologyEntry,
} from '../../model/objects.js';
import {suggest} from '../../model/suggestions.js';
import {releases} from '../../util/version.js';
import type {CountField} from '../count-field.js';
import type {Owner} from '../owner.js';
import {awaitingUpgrade} from './turns.js';

/** A Cluster made from a ClusterClass sets the counts of its groups from `spec.topology`. */
export const topologyOwner: Owner = {
  reads: (holder) =>
    isInTopology(holder) ? [{type: CLUSTER, filter: {namespace: holder.namespace, name: holder.clusterName}}] : [],
  detect: ({holder: group}, snapshot) => {
    if (!isInTopology(group)) return undefined;
    const name = group.clusterName;
    const cluster = snapshot.clusterOf(group);
    if (!cluster) {
      const description = `The topology of Cluster ${name}, which was not read, may own the count.`;
      return {owner: {kind: CLUSTER.kind, name, writable: false}, description, field: undefined, holder: undefined};
    }
    // An entry without a count leaves the field to whoever manages it now.
    const field = countInTopology(cluster, group);
    return (
      field && {
        owner: {kind: CLUSTER.kind, name, writable: true},
        description: `The topology of Cluster ${name} owns the count.`,
        field,
        holder: cluster,
        pause: hasAnnotation(cluster, ANNOTATION.paused)
          ? `Cluster ${name} has the annotation ${ANNOTATION.paused}, which stops its topology`
          : undefined,
        holds: (scaleDown) => [...withheldByFailure(cluster), ...withheldForUpgrade(cluster, scaleDown)],
      }
    );
  },
  upcoming: awaitingUpgrade,
  drops: (group, snapshot) => {
    const [cluster, entryName] = [snapshot.clusterOf(group), topologyEntryName(group)];
    const list = controllerOf(group).topology?.list;
    if (!cluster?.topology || !list || !entryName || cluster.topology[list].some(({name}) => name === entryName))
      return undefined;
    return {
      cause: `The topology of Cluster ${cluster.name} no longer lists "${entryName}" and will delete ${targetName(group)}`,
      isPaused: cluster.isPaused || hasAnnotation(cluster, ANNOTATION.paused),
    };
  },
};

function isInTopology(object: ApiObject): object is Group {
  return isGroup(object) && hasLabel(object, LABEL.topologyOwned);
}

function countInTopology(cluster: Cluster, group: Group): CountField | undefined {
  const fieldAt = (
    entry: TopologyEntry | undefined,
    path: CountField['path'],
    entryName?: string,
  ): CountField | undefined =>
    entry?.replicas === undefined
      ? undefined
      : {
          object: cluster,
          path: ['spec', 'topology', ...path, 'replicas'],
          entryName,
          replicas: entry.replicas,
          provenance: entry.provenance,
        };
  const {role, topology: placing} = controllerOf(group);
  if (role === 'control-plane') return fieldAt(cluster.topology?.controlPlane, ['controlPlane']);
  if (!placing || !cluster.topology) return undefined;
  const entries = cluster.topology[placing.list];
  const entryName = topologyEntryName(group);
  const index = entries.findIndex(({name}) => name === entryName);
  return fieldAt(entries[index], ['workers', placing.list, index], entryName);
}

/** With these reasons the topology is at work, or is paused, which has a finding of its own. With any other it is stuck. */
const AT_WORK = /Upgrad|Pending|Deferred|Hook|Creating|Paused|Delet/;

function withheldByFailure(cluster: Cluster): Finding[] {
  const {status = 'True', reason = 'no reason given'} = cluster.topology?.report ?? {};
  if (status === 'True' || AT_WORK.test(reason)) return [];
  const message = `The topology of Cluster ${cluster.name} is not being applied (${reason}), so a new count there waits. It lands once that is fixed, with every other change that is waiting, and other Machines may go.`;
  return [finding('warning', 'scale-withheld', message, {suggestion: suggest('describe', [cluster])})];
}

const WITHHOLDS_SINCE = releases('v1.5.0').from;

function withheldForUpgrade({topology}: Cluster, {group, release}: ScaleDown): Finding[] {
  const wanted = topology?.version;
  // A provider's own release number does not tell which Cluster API runs beside it.
  const mayWithhold = release.provider.ownName !== undefined || release.range.to >= WITHHOLDS_SINCE;
  if (!wanted || wanted === group.version || !mayWithhold) return [];
  const message = `The topology is upgrading to ${wanted} and holds back changes to ${targetName(group)} until its turn. A new count lands then, with the rollout, and other Machines may go. Wait for the upgrade.`;
  return [finding('warning', 'scale-withheld', message)];
}
