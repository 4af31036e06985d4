/**
 * Builds Cluster API objects as the API server would serve them. Each builder starts from a healthy, settled
 * group and returns a function of the API version, so that one case can be tried on any release.
 */
export const NOW = '2026-06-01T00:00:00Z';
export const MARK = 'cluster.x-k8s.io/delete-machine';
export const LEGACY_MARK = 'cluster.k8s.io/delete-machine';
export const FLAGGED = {HealthCheckSucceeded: 'False', OwnerRemediated: 'False'};
export const DAY = 86_400;

const CORE = 'cluster.x-k8s.io';
const CLUSTER_LABEL = {'cluster.x-k8s.io/cluster-name': 'prod'};
const COMPONENTS = [
  'APIServerPodHealthy',
  'ControllerManagerPodHealthy',
  'SchedulerPodHealthy',
  'EtcdPodHealthy',
  'EtcdMemberHealthy',
];

/** `converted` is v1beta1 as served by a release that stores v1beta2. */
const versionOf = (api) => (api === 'converted' ? 'v1beta1' : api);

export function apiOf(release) {
  const [major, minor] = release.slice(1).split('.').map(Number);
  if (major === 0) return minor === 3 ? 'v1alpha3' : 'v1alpha4';
  return minor >= 11 ? 'v1beta2' : 'v1beta1';
}

export const ago = (seconds) => new Date(Date.parse(NOW) - seconds * 1000).toISOString().replace('.000', '');

export function merge(base, patch) {
  const isMap = (value) => value && typeof value === 'object' && !Array.isArray(value);
  if (!isMap(base) || !isMap(patch)) return patch;
  return {...base, ...Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, merge(base[key], value)]))};
}

function object(api, kind, name, body, patch = {}, group = CORE) {
  const metadata = {
    name,
    namespace: 'fleet',
    uid: `uid-${kind}-${name}`,
    generation: 1,
    creationTimestamp: ago(100 * DAY),
    labels: CLUSTER_LABEL,
  };
  return merge(merge({apiVersion: `${group}/${versionOf(api)}`, kind, metadata}, body), patch);
}

export const ownedBy = (kind, name, group = CORE) => [
  {apiVersion: `${group}/v1beta1`, kind, name, uid: `uid-${kind}-${name}`, controller: true},
];

function ref(api, group, kind, name) {
  return api === 'v1beta2' ? {apiGroup: group, kind, name} : {apiVersion: `${group}/${versionOf(api)}`, kind, name};
}

const infrastructure = (api, kind, name) => ref(api, `infrastructure.${CORE}`, kind, name);

/** Places a status field that exists in an old and a new style. */
function styled(api, oldStyle, newStyle = oldStyle) {
  if (api === 'v1beta2') return {...newStyle, deprecated: {v1beta1: oldStyle}};
  return api === 'converted' ? {...oldStyle, v1beta2: newStyle} : oldStyle;
}

/** Unless ages are given, each Machine is a day younger than the one before. */
function machine(api, spec, index, {labels, owners, healthy}) {
  const {
    name,
    age = (50 - index) * DAY,
    marked,
    deleting,
    node = `node-${name}`,
    zone,
    version = 'v1.30.0',
    conditions,
    oldConditions,
    failure,
  } = spec;
  const toList = (map) =>
    Object.entries({...healthy, ...map})
      .filter(([, value]) => value)
      .map(([type, value]) => ({type, ...(typeof value === 'string' ? {status: value} : value)}));
  const annotations = {
    ...(marked === undefined || marked === false ? {} : {[MARK]: marked === true ? '' : marked}),
    ...(api === 'converted' ? {'cluster.x-k8s.io/conversion-data': `{"apiVersion":"${CORE}/v1beta2"}`} : {}),
    ...spec.annotations,
  };
  const body = {
    metadata: {
      creationTimestamp: ago(age),
      deletionTimestamp: deleting ? ago(60) : undefined,
      labels: {...labels, ...spec.labels},
      annotations,
      ownerReferences: owners,
      finalizers: ['machine.cluster.x-k8s.io'],
    },
    spec: {clusterName: 'prod', version, failureDomain: zone, providerID: `test://${name}`, bootstrap: {}},
    status: {
      phase: deleting ? 'Deleting' : 'Running',
      nodeRef: node ? {name: node} : undefined,
      ...styled(
        api,
        {conditions: toList(oldConditions ?? conditions), failureReason: failure},
        {conditions: toList(conditions)},
      ),
    },
  };
  return object(api, 'Machine', name, body, spec.patch);
}

const asSpecs = (machines) => machines.map((spec) => (typeof spec === 'string' ? {name: spec} : spec));

function cluster(api, patch, domains = [], spec = {}) {
  const failureDomains =
    api === 'v1beta2'
      ? domains.map((name) => ({name, controlPlane: true}))
      : Object.fromEntries(domains.map((name) => [name, {controlPlane: true}]));
  const ready = api === 'v1beta2' ? {initialization: {infrastructureProvisioned: true}} : {infrastructureReady: true};
  return object(
    api,
    'Cluster',
    'prod',
    {spec: {controlPlaneEndpoint: {host: 'prod.test', port: 6443}, ...spec}, status: {failureDomains, ...ready}},
    patch,
  );
}

function template(api, labels, name) {
  return {
    metadata: {labels},
    spec: {
      clusterName: 'prod',
      version: 'v1.30.0',
      bootstrap: {},
      infrastructureRef: infrastructure(api, 'TestMachineTemplate', name),
    },
  };
}

function setWithMachines(
  api,
  {name, machines, policy, replicas, template: templateName = 'v2', age = 100 * DAY, patch},
  labels,
  owners?,
) {
  const specs = asSpecs(machines);
  const own = {...CLUSTER_LABEL, ...labels, 'machine-template-hash': name};
  const isAvailable = ({node, conditions}) => node !== null && conditions?.Available !== 'False';
  const available = specs.filter(isAvailable);
  const body = {
    metadata: {labels: own, ownerReferences: owners, creationTimestamp: ago(age)},
    spec: {
      clusterName: 'prod',
      replicas: replicas ?? specs.length,
      selector: {matchLabels: own},
      template: template(api, own, templateName),
      ...(api === 'v1beta2' ? {deletion: {order: policy}} : {deletePolicy: policy}),
    },
    status: {
      observedGeneration: 1,
      replicas: specs.length,
      ...styled(
        api,
        {availableReplicas: available.length},
        {availableReplicas: available.filter(({deleting}) => !deleting).length},
      ),
    },
  };
  const members = specs.map((spec, index) => {
    const healthy = {NodeHealthy: 'True', Available: isAvailable(spec) && !spec.deleting ? 'True' : 'False'};
    return machine(api, spec, index, {labels: own, owners: ownedBy('MachineSet', name), healthy});
  });
  return [object(api, 'MachineSet', name, body, patch), ...members];
}

/** A stand-alone MachineSet called `web`. */
export function machineSet(machines, {cluster: clusterPatch, ...options} = {}) {
  return (api) => [cluster(api, clusterPatch), ...setWithMachines(api, {name: 'web', machines, ...options}, {})];
}

/** A MachineDeployment called `web`. Sets are given oldest first, and one with `template: 'v1'` is old. */
export function deployment(
  sets,
  {name = 'web', policy, replicas, strategy = {}, maxInFlight, patch, cluster: clusterPatch} = {},
) {
  return (api) => {
    const labels = {...CLUSTER_LABEL, 'cluster.x-k8s.io/deployment-name': name};
    const {type = 'RollingUpdate', ...rollingUpdate} = strategy;
    const total = sets.reduce((sum, set) => sum + set.machines.length, 0);
    const placed =
      api === 'v1beta2'
        ? {rollout: {strategy: {type, rollingUpdate}}, deletion: {order: policy}, remediation: {maxInFlight}}
        : {strategy: {type, rollingUpdate: {...rollingUpdate, deletePolicy: policy}, remediation: {maxInFlight}}};
    const spec = {
      clusterName: 'prod',
      replicas: replicas ?? total,
      selector: {matchLabels: labels},
      template: template(api, labels, 'v2'),
      ...placed,
    };
    return [
      cluster(api, clusterPatch),
      object(api, 'MachineDeployment', name, {spec, status: {observedGeneration: 1, replicas: total}}, patch),
      ...sets.flatMap((set, index) =>
        setWithMachines(
          api,
          {name: `${name}-${index}`, age: (100 - index) * DAY, policy, ...set},
          labels,
          ownedBy('MachineDeployment', name),
        ),
      ),
    ];
  };
}

/** A deployment that has one, current set. */
export const settled = (machines, {replicas, ...options} = {}) =>
  deployment([{machines, replicas}], {replicas, ...options});

/** Patches that put `web` under its Cluster's topology, second in the list. */
export function inTopology(entry, version = 'v1.30.0') {
  return {
    patch: {
      metadata: {labels: {'topology.cluster.x-k8s.io/owned': '', 'topology.cluster.x-k8s.io/deployment-name': 'md-0'}},
    },
    cluster: {
      spec: {
        topology: {
          version,
          workers: {
            machineDeployments: [
              {name: 'other', class: 'worker', replicas: 9},
              {name: 'md-0', ...entry},
            ],
          },
        },
      },
    },
  };
}

/** A ClusterClass without patches, for the entries of `inTopology`. */
export const plainClass = (name = 'basic') => ({
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  kind: 'ClusterClass',
  metadata: {name, namespace: 'fleet'},
  spec: {workers: {machineDeployments: [{class: 'worker'}]}},
});

/** A KubeadmControlPlane called `cp`. A Machine with `outdated: true` runs an older Kubernetes. */
export function controlPlane(machines, {replicas, domains, patch, cluster: clusterPatch} = {}) {
  return (api) => {
    const group = `controlplane.${CORE}`;
    const specs = asSpecs(machines);
    const infrastructureRef = infrastructure(api, 'TestMachineTemplate', 'v2');
    const placed = {
      v1alpha3: {infrastructureTemplate: infrastructureRef},
      v1beta2: {machineTemplate: {spec: {infrastructureRef}}},
    }[api] ?? {machineTemplate: {infrastructureRef}};
    const body = {
      metadata: {ownerReferences: ownedBy('Cluster', 'prod')},
      spec: {replicas: replicas ?? specs.length, version: 'v1.30.0', kubeadmConfigSpec: {}, ...placed},
      status: {observedGeneration: 1, replicas: specs.length, version: 'v1.30.0'},
    };
    const context = {
      labels: {'cluster.x-k8s.io/control-plane': ''},
      owners: ownedBy('KubeadmControlPlane', 'cp', group),
      healthy: Object.fromEntries(COMPONENTS.map((type) => [type, 'True'])),
    };
    const zones = domains ?? [...new Set(specs.flatMap(({zone}) => zone ?? []))];
    return [
      cluster(api, clusterPatch, zones, {controlPlaneRef: ref(api, group, 'KubeadmControlPlane', 'cp')}),
      object(api, 'KubeadmControlPlane', 'cp', body, patch, group),
      ...specs.map((spec, index) =>
        machine(api, {version: spec.outdated ? 'v1.29.0' : undefined, ...spec}, index, context),
      ),
    ];
  };
}

/** Gives a control plane Machine a KubeadmConfig and an infrastructure machine to refer to. */
export const withReferences = (spec) => ({
  ...spec,
  patch: {
    spec: {
      bootstrap: {configRef: {apiGroup: `bootstrap.${CORE}`, kind: 'KubeadmConfig', name: spec.name}},
      infrastructureRef: {apiGroup: `infrastructure.${CORE}`, kind: 'TestMachine', name: spec.name},
    },
  },
});

export function referencedObjects(api, name, {config = {}, clonedFrom = 'v2'} = {}) {
  const labels = {'cluster.x-k8s.io/control-plane': ''};
  const annotations = {
    'cluster.x-k8s.io/cloned-from-name': clonedFrom,
    'cluster.x-k8s.io/cloned-from-groupkind': `TestMachineTemplate.infrastructure.${CORE}`,
  };
  return [
    object(api, 'KubeadmConfig', name, {metadata: {labels}, spec: config}, {}, `bootstrap.${CORE}`),
    object(api, 'TestMachine', name, {metadata: {labels, annotations}}, {}, `infrastructure.${CORE}`),
  ];
}

export function machinePool(machines, {patch} = {}) {
  return (api) => {
    const spec = {
      clusterName: 'prod',
      replicas: machines.length,
      template: {spec: {infrastructureRef: infrastructure(api, 'AzureMachinePool', 'pool')}},
    };
    const context = {
      labels: {'cluster.x-k8s.io/pool-name': 'pool'},
      owners: ownedBy('MachinePool', 'pool'),
      healthy: {},
    };
    return [
      cluster(api, {}),
      object(api, 'MachinePool', 'pool', {spec}, patch),
      ...asSpecs(machines).map((one, index) => machine(api, one, index, context)),
    ];
  };
}

/** Several builders in one Cluster, which is taken from the first. */
export const together =
  (first, ...others) =>
  (api) => [...first(api), ...others.flatMap((build) => build(api).filter(({kind}) => kind !== 'Cluster'))];

export function controllerDeployment(
  image,
  {provider = 'cluster-api', namespace = 'capi-system', name = 'capi-controller-manager', args = [], status} = {},
) {
  const labels = {'cluster.x-k8s.io/provider': provider};
  const containers = [
    {name: 'proxy', image: 'sidecar:v0.4.1'},
    {name: 'manager', image, args},
  ];
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {name, namespace, labels},
    spec: {selector: {matchLabels: labels}, template: {metadata: {labels}, spec: {containers}}},
    status,
  };
}

export const asList = (items) => JSON.stringify({apiVersion: 'v1', kind: 'List', items});
