/** What an edit of a NodePool, of its ConfigMaps or of its HostedCluster does. The fields are from HyperShift's page "NodePool Rollouts". */

import {MACHINE_DEPLOYMENT, MACHINE_SET} from '../../controllers/workers/objects.js';
import {ANNOTATION} from '../../model/keys.js';
import {CONFIG_MAP, isSameKind} from '../../model/kinds.js';
import {
  type Edit,
  type Effect,
  effectsOfDependency,
  type FieldRules,
  fieldsOf,
  type Proposal,
  removalEffect,
} from '../../model/manifest-change.js';
import type {Group, Identity} from '../../model/objects.js';
import {type Difference, isWithin} from '../../util/differences.js';
import {areEquivalent, textAt, valueAt} from '../../util/json.js';
import {parseGoYaml, YamlError} from '../../util/yaml.js';
import {effectsAt, namedEntries, type OwnerEdits, whilePaused} from '../count-effects.js';
import {HOSTED_CLUSTER, hostedNamespace, isPausedAt, NODE_POOL, nodePoolOf} from './node-pool.js';

export const HYPERSHIFT_EDITS: OwnerEdits = {
  isOwnKind: (kind) => isSameKind(kind, NODE_POOL) || isSameKind(kind, HOSTED_CLUSTER),
  groupNamespaces: (object, manifest) =>
    object.apiGroup === NODE_POOL.apiGroup
      ? [hostedNamespace(object.namespace, textAt(manifest, 'spec', 'clusterName') ?? object.name)]
      : undefined,
  impliedGroups: (id, {spec}) => {
    if (!isSameKind(id, NODE_POOL)) return [];
    const clusterName = textAt(spec, 'clusterName') ?? '';
    const replace = valueAt(spec, 'management', 'replace');
    return [
      {
        type: valueAt(spec, 'management', 'upgradeType') === 'InPlace' ? MACHINE_SET : MACHINE_DEPLOYMENT,
        namespace: hostedNamespace(id.namespace, clusterName),
        name: id.name,
        clusterName,
        replicas: valueAt(spec, 'replicas'),
        strategy: {type: valueAt(replace, 'strategy'), rollingUpdate: valueAt(replace, 'rollingUpdate')},
        annotations: {[ANNOTATION.nodePool]: `${id.namespace}/${id.name}`},
      },
    ];
  },
  effectsOn: ({group, proposal}) => {
    const place = nodePoolOf(group);
    if (!place) return [];
    const {namespace, name} = place;
    const hostedCluster =
      proposal.snapshot.get(NODE_POOL, namespace, name)?.hostedCluster ?? group.namespace.slice(namespace.length + 1);
    const pool = proposal.editOf(NODE_POOL, namespace, name);
    const hosted = proposal.editOf(HOSTED_CLUSTER, namespace, hostedCluster);
    const effects = [
      ...(pool ? poolEffects(pool, group) : []),
      ...configEffects(proposal, place),
      ...(hosted && !hosted.after ? [removalEffect(hosted)] : effectsOfDependency(hosted, HOSTED_CLUSTER_RULES)),
    ];
    // A HostedCluster passes its pause on to its NodePools.
    const isPaused = [proposal.statesOf(NODE_POOL, namespace, name).after, hosted?.after].some((raw) =>
      isPausedAt(proposal.snapshot.now, textAt(raw, 'spec', 'pausedUntil')),
    );
    return isPaused ? whilePaused(effects, `NodePool ${name}`) : effects;
  },
};

const HOSTED_CLUSTER_RULES: FieldRules = [
  ['holds-back', 'spec.pausedUntil'],
  [
    'replaces',
    ...fieldsOf(
      'spec',
      'pullSecret.name additionalTrustBundle.name imageContentSources configuration.proxy configuration.image',
    ),
  ],
  ['nothing', ...fieldsOf('spec.configuration', 'oauth apiServer authentication scheduler ingress')],
];

const POOL_RULES: FieldRules = [
  ['holds-back', 'spec.pausedUntil'],
  [
    'replaces',
    'spec.release.image',
    ...fieldsOf('spec.platform.aws', 'ami instanceType instanceProfile subnet securityGroups rootVolume placement'),
    ...fieldsOf(
      'spec.platform',
      'azure.vmSize azure.image azure.osDisk kubevirt.compute kubevirt.rootVolume openstack.flavor openstack.imageName',
    ),
  ],
  [
    'nothing',
    'metadata',
    ...fieldsOf(
      'spec',
      'replicas autoScaling nodeLabels taints nodeDrainTimeout nodeVolumeDetachTimeout platform.aws.resourceTags management.replace.rollingUpdate management.inPlace management.autoRepair',
    ),
  ],
];

/** HyperShift fills these in by itself, so a value that is added or dropped may be the one in use. */
const DEFAULTED = fieldsOf(
  'spec.platform',
  'aws.ami aws.instanceProfile aws.rootVolume azure.image azure.osDisk kubevirt openstack.imageName',
);

/** A pool is rolled out for another version of OpenShift, and not for another name of the same one. Upstream: `ConfigGenerator.Hash`. */
function mayChangeNothing({field, from, to}: Difference): boolean {
  if (field !== 'spec.release.image')
    return (from === undefined || to === undefined) && DEFAULTED.some((outer) => isWithin(field, outer));
  const [before, after] = [from, to].map(
    (image) => /:(\d+\.\d+[^:@/]*?)(-(multi|x86_64|amd64|aarch64|arm64|ppc64le|s390x))?$/.exec(String(image))?.[1],
  );
  return !before || !after || before === after;
}

function poolEffects(edit: Edit, group: Group): Effect[] {
  const max = valueAt(edit.after, 'spec', 'autoScaling', 'max');
  const isAutoscaled = typeof max === 'number';
  const wasAutoscaled = valueAt(edit.before, 'spec', 'autoScaling') !== undefined;
  const isCountless =
    edit.after && !isAutoscaled && wasAutoscaled && valueAt(edit.after, 'spec', 'replicas') === undefined;
  return [
    ...effectsAt(edit, group, {
      count: isAutoscaled ? undefined : ['spec', 'replicas'],
      whenAbsent: () => ({replicas: 0}),
      rules: [['may-replace', ...edit.differences.filter(mayChangeNothing).map(({field}) => field)], ...POOL_RULES],
    }),
    ...(isAutoscaled && max < group.replicas
      ? [{edit, type: 'count', field: 'spec.autoScaling.max', replicas: max} as const]
      : []),
    ...(isCountless ? [{edit, type: 'count', field: 'spec.replicas', replicas: 0, isDropped: true} as const] : []),
  ];
}

/** HyperShift hashes what the ConfigMaps hold, after it has decoded that. */
function configEffects(proposal: Proposal, {namespace, name}: Identity): Effect[] {
  const {before} = proposal.statesOf(NODE_POOL, namespace, name);
  return namedEntries(valueAt(before, 'spec', 'config')).flatMap(([configMap]) => {
    const edit = proposal.editOf(CONFIG_MAP, namespace, configMap);
    const [from, to] = [edit?.before, edit?.after].map((raw) => specsIn(textAt(raw, 'data', 'config')));
    return effectsOfDependency(edit, from && to && !areEquivalent(from, to) ? [['replaces', 'data.config']] : []);
  });
}

function specsIn(manifests: string | undefined): unknown[] | undefined {
  try {
    return manifests === undefined ? undefined : parseGoYaml(manifests).map((one) => valueAt(one, 'spec'));
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
