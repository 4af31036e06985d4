import {ANNOTATION} from '../../../model/keys.js';
import {CORE_GROUP} from '../../../model/kinds.js';
import {MACHINE} from '../../../model/objects.js';
import {inCluster} from '../../../model/reads.js';
import {suggestKeyRemoval} from '../../../model/suggestions.js';
import {DRAIN_RULE} from '../../../model/workload.js';
import type {MachineApi} from '../../machine-api.js';
import {coursesInClusterApi} from './course.js';
import {holdInClusterApi} from './hold.js';

export const CLUSTER_API: MachineApi = {
  type: MACHINE,
  otherKinds: ['ClusterClass', 'MachineHealthCheck'],
  hasClusters: true,
  holdOf: holdInClusterApi,
  courses: coursesInClusterApi,
  drainReads: ({namespace, clusterName}, known) => {
    const reference = known.clusterOf({namespace, clusterName})?.controlPlaneRef;
    return [
      {type: MACHINE, filter: inCluster(namespace, clusterName)},
      {type: DRAIN_RULE, filter: {namespace}},
      ...(reference ? [{type: reference, filter: {namespace, name: reference.name}, takesAnyKind: true}] : []),
    ];
  },
  nodeAnnotations: ({name, namespace, clusterName}) => ({
    [`${CORE_GROUP}/machine`]: name,
    [`${CORE_GROUP}/cluster-name`]: clusterName,
    [`${CORE_GROUP}/cluster-namespace`]: namespace,
  }),
  excludeDrain: ANNOTATION.excludeDrain,
  hookRemoval: (machine, {name}) => suggestKeyRemoval([machine], 'annotations', name),
};
