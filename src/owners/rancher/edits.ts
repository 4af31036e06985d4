/** What an edit of Rancher's Cluster, or of a machine config, does to the group of one pool. */

import {MACHINE_DEPLOYMENT} from '../../controllers/workers/objects.js';
import {isSameKind} from '../../model/kinds.js';
import {
  type Consequence,
  type Edit,
  type Effect,
  effectsOfDependency,
  fieldsOf,
  isLifted,
  type ObjectId,
  type Proposal,
} from '../../model/manifest-change.js';
import type {Group} from '../../model/objects.js';
import {differences, isWithin} from '../../util/differences.js';
import {fieldAt, fieldName, isEqual, isJsonObject, textAt, tryJson, valueAt, without} from '../../util/json.js';
import {effectsAt, namedEntries, type OwnerEdits, whilePaused} from '../count-effects.js';
import {POOL_LABEL, poolNameOf, RANCHER_CLUSTER, rancherClusterOf, rancherTrace} from './cluster.js';

const MACHINE_CONFIGS = 'rke-machine-config.cattle.io';
const ALLOWS_DROP = `${RANCHER_CLUSTER.apiGroup}/allow-dynamic-schema-drop`;
const POOLS = 'spec.rkeConfig.machinePools';

export const RANCHER_EDITS: OwnerEdits = {
  isOwnKind: (kind) => isSameKind(kind, RANCHER_CLUSTER) || kind.apiGroup === MACHINE_CONFIGS,
  isMap: (kind, field) => isSameKind(kind, RANCHER_CLUSTER) && field === POOLS,
  kinds: [
    {
      isFor: (kind) => isSameKind(kind, RANCHER_CLUSTER),
      rules: [['elsewhere', POOLS, 'spec.rkeConfig.etcd', 'spec.rkeConfig.chartValues']],
    },
  ],
  impliedGroups: (id, {spec}) =>
    namedEntries(isSameKind(id, RANCHER_CLUSTER) && valueAt(spec, 'rkeConfig', 'machinePools')).map(([name, pool]) => ({
      type: MACHINE_DEPLOYMENT,
      namespace: id.namespace,
      name: `${id.name}-${name}`,
      clusterName: id.name,
      replicas: valueAt(pool, 'quantity'),
      strategy: {rollingUpdate: valueAt(pool, 'rollingUpdate')},
      labels: {[POOL_LABEL]: name},
      annotations: rancherTrace(id),
    })),
  effectsOn: ({group, proposal}) => {
    const [place, name] = [rancherClusterOf(group, proposal.snapshot), poolNameOf(group)];
    if (!place || name === undefined) return [];
    const edit = proposal.editOf(RANCHER_CLUSTER, place.namespace, place.name);
    const {before, after} = proposal.statesOf(RANCHER_CLUSTER, place.namespace, place.name);
    const path = ['spec', 'rkeConfig', 'machinePools', {name}];
    const [present, wanted] = [before, after].map((raw) => configOf(fieldAt(raw, path), place.namespace));
    const isSwapped = !isEqual(present, wanted);
    const ofConfig = present && proposal.editOf(present, present.namespace, present.name);
    const isRead = fieldsRead(fieldAt(before, path));
    const effects = [
      ...(edit
        ? poolEffects(edit, group, name, isSwapped ? swapOf(proposal, present, wanted, isRead) : 'nothing')
        : []),
      ...(isSwapped ? [] : configEffects(ofConfig, isRead)),
    ];
    const [wasPaused, isPaused] = [before, after].map((raw) => fieldAt(raw, [...path, 'paused']) === true);
    // A pool's pause stops rollouts only. One that is in force shows on the group.
    return effects.flatMap((effect) =>
      isPaused && !wasPaused && effect.type === 'rollout' ? whilePaused([effect], `The pool "${name}"`) : effect,
    );
  },
};

function configOf(pool: unknown, namespace: string): ObjectId | undefined {
  const [kind, name] = ['kind', 'name'].map((key) => textAt(pool, 'machineConfigRef', key));
  return kind && name ? {apiGroup: MACHINE_CONFIGS, kind, namespace, name} : undefined;
}

type FieldTest = (field: string) => boolean;

/** A pool keeps the list of fields that its driver had when the pool was made, and Rancher reads no others. Upstream: `pruneBySchema`. */
function fieldsRead(pool: unknown): FieldTest {
  const known = valueAt(tryJson(textAt(pool, 'dynamicSchemaSpec') ?? ''), 'resourceFields');
  return (field) => !isJsonObject(known) || Object.keys(known).some((outer) => isWithin(field, outer));
}

/** Rancher names a pool's template after a hash of the config's content, which is at its top level. Upstream: `toMachineTemplate`. */
function configEffects(edit: Edit | undefined, isRead: FieldTest): Effect[] {
  const fields = Object.keys(without(edit?.after, 'apiVersion', 'kind', 'metadata')).filter(isRead);
  return effectsOfDependency(edit, [['replaces', ...fields]]);
}

function swapOf(
  proposal: Proposal,
  present: ObjectId | undefined,
  wanted: ObjectId | undefined,
  isRead: FieldTest,
): Consequence {
  if (!present || !wanted) return 'may-replace';
  if (present.kind !== wanted.kind) return 'replaces';
  const from = proposal.statesOf(present, present.namespace, present.name).before;
  const to = proposal.statesOf(wanted, wanted.namespace, wanted.name).after;
  if (!from || !to) return 'may-replace';
  const changed = differences(without(from, 'metadata', 'status'), without(to, 'metadata', 'status'), () => false);
  // The server may fill in what only one of them has.
  if (changed.some((one) => one.from !== undefined && one.to !== undefined && !one.isOfForm && isRead(one.field)))
    return 'replaces';
  return changed.length > 0 ? 'may-replace' : 'nothing';
}

function poolEffects(edit: Edit, group: Group, name: string, ofSwap: Consequence): Effect[] {
  const path = ['spec', 'rkeConfig', 'machinePools', {name}];
  const pool = fieldName(path);
  const isResumed = edit.differences.some((one) => one.field === `${pool}.paused` && isLifted(one));
  // Rancher's webhook puts back a pool's list of fields, which no manifest in Git has.
  const isRestored =
    fieldAt(edit.after, [...path, 'dynamicSchemaSpec']) === undefined &&
    textAt(edit.after, 'metadata', 'annotations', ALLOWS_DROP) !== 'true';
  return [
    ...(isResumed ? [{edit, type: 'resume'} as const] : []),
    ...effectsAt(edit, group, {
      entry: {path, whenGone: `Rancher's Cluster no longer has the pool "${name}"`},
      count: [...path, 'quantity'],
      whenAbsent: () => ({
        replicas: 1,
        doubt: 'Rancher may instead leave the count of a pool without a quantity as it is.',
      }),
      rules: [
        [ofSwap, ...fieldsOf(pool, 'machineConfigRef.name machineConfigRef.kind')],
        [
          'nothing',
          ...fieldsOf(
            pool,
            'displayName paused rollingUpdate drainBeforeDeleteTimeout machineDeploymentLabels machineDeploymentAnnotations',
          ),
        ],
        [isRestored ? 'nothing' : 'may-replace', `${pool}.dynamicSchemaSpec`],
        ['may-replace', pool],
        // Rancher installs a new Kubernetes version, and its settings, on the Machines that there are.
        ['nothing', 'spec.kubernetesVersion'],
        [
          'elsewhere',
          'metadata',
          ...fieldsOf('spec.rkeConfig', 'machinePools upgradeStrategy etcd chartValues additionalManifest'),
        ],
      ],
    }),
  ];
}
