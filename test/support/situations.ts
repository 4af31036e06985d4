/** States of a group that several suites need. */

import {deployment, settled} from './builders.js';

export const HOOK = 'pre-drain.delete.hook.machine.cluster.x-k8s.io/backup';

export const marked = (name, rest?) => ({name, marked: true, ...rest});
export const etcdMember = (name, rest?) => ({name, labels: {'rke.cattle.io/etcd-role': 'true'}, ...rest});
export const annotated = (annotations) => ({patch: {metadata: {annotations}}});

export const withAutoscaler = (min, max = 9) =>
  annotated({
    'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size': `${min}`,
    'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size': `${max}`,
  });

const appliedByFlux = {
  manager: 'kustomize-controller',
  operation: 'Apply',
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  fieldsType: 'FieldsV1',
  fieldsV1: {'f:spec': {'f:replicas': {}}},
};

export const three = settled(['a', 'b', 'z']);
export const hooked = settled(['a', 'b', {name: 'z', annotations: {[HOOK]: 'storage'}}]);
export const inGit = settled(['a', 'b', 'z'], {patch: {metadata: {managedFields: [appliedByFlux]}}});
export const atAutoscalerMinimum = settled(['a', 'z'], withAutoscaler(2));
export const rollingOut = deployment([{template: 'v1', machines: ['a', 'b']}, {machines: ['z']}]);
