/** The group `web` of Cluster `prod` as each platform makes it, with the least that the platform's own object must hold. */

import {ago, controllerDeployment, controlPlane, DAY, merge, settled} from './builders.js';
import {annotated, withAutoscaler} from './situations.js';

export const POOL_NAME = 'rke.cattle.io/rke-machine-pool-name';
const ABZ = ['a', 'b', 'z'];

export const foreign = (apiVersion, kind, name, namespace, body = {}) =>
  merge(
    {apiVersion, kind, metadata: {name, namespace, uid: `uid-${apiVersion.split('.')[0]}-${name}`, generation: 1}},
    body,
  );

export const managing = (manager, operation = 'Update', fieldsV1 = {'f:spec': {'f:replicas': {}}}) => ({
  manager,
  operation,
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  fieldsType: 'FieldsV1',
  fieldsV1,
});

export const also =
  (build, ...objects) =>
  (api) => [...build(api), ...objects];

export function rancherPool(name, machines, roles = ['worker']) {
  const labels = {
    [POOL_NAME]: name,
    ...Object.fromEntries(roles.map((role) => [`rke.cattle.io/${role}-role`, 'true'])),
  };
  const annotations = {
    'objectset.rio.cattle.io/owner-gvk': 'provisioning.cattle.io/v1, Kind=Cluster',
    'objectset.rio.cattle.io/owner-name': 'prod',
    'objectset.rio.cattle.io/owner-namespace': 'fleet',
  };
  const specs = machines.map((one) => ({...(typeof one === 'string' ? {name: one} : one), labels}));
  const patch = {metadata: {annotations}, spec: {template: {metadata: {labels}}}};
  return settled(specs, {name: `prod-${name}`, policy: 'Oldest', patch});
}

export const rancherCluster = (machinePools, patch = {}) =>
  foreign('provisioning.cattle.io/v1', 'Cluster', 'prod', 'fleet', merge({spec: {rkeConfig: {machinePools}}}, patch));

export const onRancher = ({pool = {}, owner = {}} = {}) =>
  also(
    rancherPool('web', ABZ),
    rancherCluster(
      [
        {name: 'other', quantity: 9},
        {name: 'web', quantity: 3, drainBeforeDelete: true, ...pool},
      ],
      owner,
    ),
  );

export function onHyperShift({owner = {}, bounds = [0, 0], build = settled, machines = ABZ} = {}) {
  const {annotations} = withAutoscaler(...bounds).patch.metadata;
  const spec = {clusterName: 'prod', replicas: machines.length};
  return also(
    build(machines, annotated({...annotations, 'hypershift.openshift.io/nodePool': 'clusters/web'})),
    foreign('hypershift.openshift.io/v1beta1', 'NodePool', 'web', 'clusters', merge({spec}, owner)),
  );
}

export function eksCluster(entry = {}, patch = {}) {
  const workerNodeGroupConfigurations = [
    {name: 'other', count: 9},
    {name: 'web', count: 3, ...entry},
  ];
  const spec = {controlPlaneConfiguration: {count: 3}, workerNodeGroupConfigurations};
  return foreign('anywhere.eks.amazonaws.com/v1alpha1', 'Cluster', 'prod', 'clusters', merge({spec}, patch));
}

export const appliedByEks = (fields = {'f:spec': {'f:replicas': {}, 'f:clusterName': {}}}) => ({
  metadata: {managedFields: [managing('eks-a-controller', 'Apply', fields)]},
});

export const onEksAnywhere = ({entry, owner, name = 'prod-web', fields} = {}) =>
  also(settled(ABZ, {name, patch: appliedByEks(fields)}), eksCluster(entry, owner));

export const OPENSHIFT_MARK = 'machine.openshift.io/delete-machine';
export const OLD_OPENSHIFT_MARK = 'machine.openshift.io/cluster-api-delete-machine';

/** A MachineSet of OpenShift's own API, called `web`. Each Machine is a day younger than the one before. */
export function onOpenShift(machines, {patch = {}, release = '4.22.0', policy} = {}) {
  const api = 'machine.openshift.io/v1beta1';
  const labels = {
    'machine.openshift.io/cluster-api-cluster': 'prod',
    'machine.openshift.io/cluster-api-machineset': 'web',
  };
  const specs = machines.map((one) => (typeof one === 'string' ? {name: one} : one));
  const replicas = specs.filter(({deleting}) => !deleting).length;
  const set = foreign(
    api,
    'MachineSet',
    'web',
    'fleet',
    merge(
      {
        metadata: {labels},
        spec: {replicas, deletePolicy: policy, selector: {matchLabels: labels}, template: {metadata: {labels}}},
        status: {replicas},
      },
      patch,
    ),
  );
  const ownerReferences = [{apiVersion: api, kind: 'MachineSet', name: 'web', uid: set.metadata.uid, controller: true}];
  const members = specs.map(({name, annotations, deleting, patch = {}, age}, index) =>
    foreign(
      api,
      'Machine',
      name,
      'fleet',
      merge(
        {
          metadata: {
            labels,
            annotations,
            ownerReferences,
            creationTimestamp: ago(age ?? (50 - index) * DAY),
            deletionTimestamp: deleting ? ago(60) : undefined,
            finalizers: ['machine.machine.openshift.io'],
          },
          spec: {providerID: `aws:///eu-west-1a/i-0${name}`},
          status: {phase: 'Running', nodeRef: {name: `node-${name}`}},
        },
        patch,
      ),
    ),
  );
  const operator = foreign('config.openshift.io/v1', 'ClusterOperator', 'machine-api', undefined, {
    status: {versions: [{name: 'operator', version: release}]},
  });
  return () => [set, ...members, ...(release ? [operator] : [])];
}

const K3S_HEALTH = {AgentHealthy: 'True', EtcdMemberHealthy: 'True'};
const TALOS_HEALTH = [{type: 'EtcdClusterHealthyCondition', status: 'True'}];
const PROVIDERS = {
  k3s: {kind: 'KThreesControlPlane', version: 'v1beta2', label: 'k3s', image: 'controlplane-controller'},
  talos: {
    kind: 'TalosControlPlane',
    version: 'v1alpha3',
    label: 'talos',
    image: 'cluster-api-control-plane-talos-controller',
  },
  k0s: {kind: 'K0sControlPlane', version: 'v1beta1', label: 'k0smotron', image: 'k0smotron'},
};

/** A control plane `cp` of that provider, and its controller at that release. It takes the options of `controlPlane`. */
export function providerControlPlane(provider, release, machines, {patch = {}, ...options} = {}) {
  const {kind, version, label, image} = PROVIDERS[provider];
  const specs = machines
    .map((one) => (typeof one === 'string' ? {name: one} : one))
    .map((one) => ({
      version: one.outdated ? 'v1.29.0' : 'v1.30.0',
      ...one,
      conditions: {...K3S_HEALTH, ...one.conditions},
    }));
  const own = {apiVersion: `controlplane.cluster.x-k8s.io/${version}`, status: {conditions: TALOS_HEALTH}};
  const build = controlPlane(specs, {...options, patch: merge(own, patch)});
  return (api) => [
    ...JSON.parse(JSON.stringify(build(api)).replaceAll('KubeadmControlPlane', kind)),
    ...(release ? [controllerDeployment(`${image}:${release}`, {provider: `control-plane-${label}`})] : []),
  ];
}
