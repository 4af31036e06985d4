/** Small stand-ins for Cluster API's CRDs: the same names, versions and subresources, and no schema. */
const KINDS = {
  'cluster.x-k8s.io': {
    Cluster: 'cl',
    Machine: 'ma',
    MachineSet: 'ms',
    MachineDeployment: 'md',
    MachinePool: 'mp',
    MachineHealthCheck: 'mhc',
  },
  'controlplane.cluster.x-k8s.io': {KubeadmControlPlane: 'kcp'},
  'bootstrap.cluster.x-k8s.io': {KubeadmConfig: undefined},
  'infrastructure.cluster.x-k8s.io': {TestMachine: undefined},
};

const SCALE = {specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas'};

export const pluralOf = (kind) => kind.toLowerCase() + (kind.endsWith('s') ? 'es' : 's');

/** For the kinds among these objects that the server has none for from the start. */
export function furtherCrds(objects) {
  const kinds = new Map(objects.map(({kind, apiVersion}) => [kind, apiVersion.split('/')]));
  return [...kinds].flatMap(([kind, [group, version]]) =>
    Object.hasOwn(KINDS[group] ?? {}, kind) ? [] : crd(group, kind, [version]),
  );
}

/** The last version is the stored one, and any before it are deprecated. */
export function crd(group, kind, versions, shortName?) {
  const plural = pluralOf(kind);
  const isScalable = /(Set|Deployment|Pool|ControlPlane)$/.test(kind);
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {name: `${plural}.${group}`},
    spec: {
      group,
      scope: 'Namespaced',
      names: {kind, plural, shortNames: shortName && [shortName]},
      versions: versions.map((name) => ({
        name,
        served: true,
        storage: name === versions.at(-1),
        deprecated: name !== versions.at(-1),
        subresources: {status: {}, scale: isScalable ? SCALE : undefined},
        schema: {openAPIV3Schema: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true}},
      })),
    },
  };
}

export function clusterApiCrds(versions) {
  return Object.entries(KINDS).flatMap(([group, kinds]) =>
    Object.entries(kinds).map(([kind, short]) => crd(group, kind, versions, short)),
  );
}
