/** What `diff` has to know of a topology's objects before it judges them. */

import {KUBEADM_CONTROL_PLANE} from '../../controllers/control-plane/kubeadm/objects.js';
import {CONTROLLERS} from '../../controllers/registry.js';
import {LABEL} from '../../model/keys.js';
import {type ApiKind, CLUSTER_CLASS, isSameKind, isTemplateKind} from '../../model/kinds.js';
import {type ObjectId, objectIdOf} from '../../model/manifest-change.js';
import {CLUSTER, type Identity} from '../../model/objects.js';
import {type JsonObject, type StringMap, textAt, valueAt} from '../../util/json.js';
import {type ImpliedGroup, namedEntries, type OwnerEdits} from '../count-effects.js';

export function isShared(kind: ApiKind): boolean {
  return isSameKind(kind, CLUSTER_CLASS) || isTemplateKind(kind);
}

export const TOPOLOGY_EDITS: OwnerEdits = {
  isMap: (kind, field) =>
    isSameKind(kind, CLUSTER)
      ? /^spec\.topology\.(variables|workers\.\w+|(controlPlane|workers\.\w+\[[^\]]+\])\.variables\.overrides)$/.test(
          field,
        )
      : isSameKind(kind, CLUSTER_CLASS) && field === 'spec.variables',
  isShared,
  // Each group follows the references of its own class of Machines.
  kinds: [{isFor: (kind) => isSameKind(kind, CLUSTER_CLASS), rules: [['elsewhere', 'spec']]}],
  judgedBy: (id, raw) => (isSameKind(id, CLUSTER) ? classOf(id, raw) : undefined),
  impliedGroups: (id, {spec}) => (isSameKind(id, CLUSTER) ? groupsOfTopology(id, valueAt(spec, 'topology')) : []),
};

export function classOf({namespace}: Identity, cluster: JsonObject | undefined): ObjectId | undefined {
  const topology = valueAt(cluster, 'spec', 'topology');
  const name = textAt(topology, 'classRef', 'name') ?? textAt(topology, 'class');
  const stated = textAt(topology, 'classRef', 'namespace') ?? textAt(topology, 'classNamespace');
  return name === undefined ? undefined : objectIdOf(CLUSTER_CLASS, {namespace: stated ?? namespace, name});
}

/** The control plane is taken for kubeadm's. */
function groupsOfTopology({namespace, name: clusterName}: Identity, topology: unknown): ImpliedGroup[] {
  if (!topology) return [];
  const groupOfEntry = (type: ApiKind, name: string, entry: unknown, labels: StringMap = {}): ImpliedGroup => ({
    type,
    namespace,
    name,
    clusterName,
    replicas: valueAt(entry, 'replicas'),
    version: valueAt(topology, 'version'),
    strategy: valueAt(entry, 'rollout', 'strategy') ?? valueAt(entry, 'strategy'),
    labels: {[LABEL.topologyOwned]: '', ...labels},
    annotations: valueAt(entry, 'metadata', 'annotations'),
  });
  return [
    groupOfEntry(KUBEADM_CONTROL_PLANE, clusterName, valueAt(topology, 'controlPlane')),
    ...CONTROLLERS.flatMap(({type, topology: placing}) =>
      placing
        ? namedEntries(valueAt(topology, 'workers', placing.list)).map(([name, entry]) =>
            groupOfEntry(type, `${clusterName}-${name}`, entry, {[placing.entryLabel]: name}),
          )
        : [],
    ),
  ];
}
