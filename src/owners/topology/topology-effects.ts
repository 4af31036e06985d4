/** What an edit of a Cluster, of its ClusterClass or of that class's templates does to the groups of its topology. */

import {forcedRollout} from '../../controllers/edit-rules.js';
import {isOpaque, topologyEntryName} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Edit, type Effect, effectsOfDependency, isPauseChange, rollout} from '../../model/manifest-change.js';
import {LABEL} from '../../model/keys.js';
import {type ApiKind, CORE_GROUP, isOfClusterApi, isSameKind, splitApiVersion} from '../../model/kinds.js';
import {CLUSTER, type Group, hasLabel, type Identity, type Reference} from '../../model/objects.js';
import type {Difference} from '../../util/differences.js';
import {areEquivalent, without} from '../../util/json.js';
import {fieldAt, fieldName, type FieldPath, type JsonObject, type StringMap, textAt, valueAt} from '../../util/json.js';
import {parseTime} from '../../util/time.js';
import {releases} from '../../util/version.js';
import {
  effectsAt,
  fieldsOf,
  type GroupUnderChange,
  type OwnerEdits,
  type Place,
  policyEffects,
} from '../count-effects.js';

const CLUSTER_CLASS: ApiKind = {apiGroup: CORE_GROUP, kind: 'ClusterClass'};
const TOPOLOGY = 'spec.topology';
const IN_PLACE =
  'replicas nodeDrainTimeout nodeVolumeDetachTimeout nodeDeletionTimeout deletion minReadySeconds readinessGates taints strategy rollout.strategy machineHealthCheck healthCheck';
/** Taking one of these away lets an upgrade through that has been waiting. */
const HOLDS =
  'metadata.annotations.topology.cluster.x-k8s.io/defer-upgrade metadata.annotations.topology.cluster.x-k8s.io/hold-upgrade-sequence';
const METADATA_IN_PLACE_FROM = releases('v1.4.0').from;

export const TOPOLOGY_EDITS: OwnerEdits = {
  isMap: (kind, field) =>
    isSameKind(kind, CLUSTER)
      ? /^spec\.topology\.(variables|workers\.\w+|(controlPlane|workers\.\w+\[[^\]]+\])\.variables\.overrides)$/.test(
          field,
        )
      : isSameKind(kind, CLUSTER_CLASS) && field === 'spec.variables',
  lookUps: (edit) => (isSameKind(edit, CLUSTER_CLASS) || isTemplate(edit) ? [CLUSTER_CLASS] : []),
  effectsOn: (subject) => {
    const {group, proposal} = subject;
    // A control plane that is not modelled is known only from its Cluster, without its labels.
    const cluster = proposal.snapshot.clusterOf(group);
    if (!hasLabel(group, LABEL.topologyOwned) && !(isOpaque(group) && cluster?.topology)) return [];
    const edit = proposal.editOf(CLUSTER, group.namespace, group.clusterName);
    const place = cluster?.topology?.clusterClass;
    const raw = place && proposal.rawOf(CLUSTER_CLASS, place.namespace, place.name);
    return [
      ...(edit?.after ? clusterEffects(subject, edit, raw) : []),
      ...(place ? classEffects(subject, place, raw) : []),
    ];
  },
};

function isTemplate(kind: ApiKind): boolean {
  return isOfClusterApi(kind) && kind.kind.endsWith('Template');
}

function clusterEffects(subject: GroupUnderChange, whole: Edit, clusterClass: JsonObject | undefined): Effect[] {
  const {group, release} = subject;
  const [list, name] = [controllerOf(group).topology?.list, topologyEntryName(group)];
  const isWorkers = controllerOf(group).role === 'workers';
  if (isWorkers && !(list && name)) return [];
  const path: FieldPath = ['spec', 'topology', ...(list && name ? ['workers', list, {name}] : ['controlPlane'])];
  const entry = fieldName(path);
  const edit = {...whole, differences: whole.differences.filter((one) => !isClassDefault(one, clusterClass))};
  const mayCompareMetadata = release.provider.ownName === undefined && release.range.from < METADATA_IN_PLACE_FROM;
  return [
    ...effectsAt(edit, group, {
      ...(name ? {entry: {path, whenGone: `the topology no longer has "${name}"`}} : {}),
      count: [...path, 'replicas'],
      whenAbsent: () => countLeftToGroup(subject, fieldAt(edit.after, [...path, 'metadata', 'annotations'])),
      rules: [
        ['replaces', `${TOPOLOGY}.version`, ...fieldsOf(entry, 'failureDomain')],
        ['may-replace', ...fieldsOf(entry, HOLDS)],
        [mayCompareMetadata ? 'may-replace' : 'nothing', `${entry}.metadata`],
        ['nothing', ...fieldsOf(entry, `${IN_PLACE} rollout.after`)],
        ['may-replace', entry],
        [
          'elsewhere',
          ...fieldsOf(TOPOLOGY, 'workers controlPlane'),
          'spec.paused',
          'spec.availabilityGates',
          'metadata',
        ],
      ],
    }),
    ...policyEffects(edit, ...fieldsOf(entry, 'deletion.order strategy.rollingUpdate.deletePolicy')),
    ...forcedRollout(edit, ...rolloutTimes(edit, path), ({createdAt}) => createdAt),
    ...resumedUpgrade(edit, group),
  ];
}

function rolloutTimes({before, after}: Edit, entry: FieldPath): [number | undefined, number | undefined] {
  const timeIn = (raw: unknown): number | undefined => parseTime(textAt(fieldAt(raw, entry), 'rollout', 'after') ?? '');
  return [timeIn(before ?? after), timeIn(after)];
}

/** A version that was set while the Cluster was paused reaches its groups when it is resumed. */
function resumedUpgrade(edit: Edit, {version: from}: Group): Effect[] {
  const to = textAt(edit.after, 'spec', 'topology', 'version');
  const isKnown = edit.differences.some(({field}) => field === `${TOPOLOGY}.version`);
  return edit.differences.some(isPauseChange) && !isKnown && from && to && from !== to
    ? [rollout(edit, {field: `${TOPOLOGY}.version`, from, to})]
    : [];
}

/** The topology stops applying the count. That removes it from the group, unless someone else has set it too. */
function countLeftToGroup(
  {group, defaultCount}: GroupUnderChange,
  annotations: unknown,
): ReturnType<Place['whenAbsent']> {
  const isShared = group.provenance.managers.some(({name}) => name !== 'capi-topology');
  return isShared ? undefined : defaultCount(without(annotations) as StringMap);
}

/** The server puts back a variable that the manifest leaves out, if the class has a default for it. */
function isClassDefault({field, from, to}: Difference, clusterClass: JsonObject | undefined): boolean {
  const [, name, part, inner = ''] = /^spec\.topology\.variables\[(.+?)\]\.(name|value)(\..+)?$/.exec(field) ?? [];
  if (name === undefined || to !== undefined) return false;
  const keys = inner.split('.').slice(1);
  const schema = fieldAt(clusterClass, ['spec', 'variables', {name}, 'schema', 'openAPIV3Schema']);
  const defaults = [
    valueAt(schema, 'default', ...keys),
    valueAt(schema, ...keys.flatMap((key) => ['properties', key]), 'default'),
  ];
  return defaults.some((value) => value !== undefined && (part === 'name' || areEquivalent(value, from)));
}

/** Without the class there is no telling which templates it uses, so any that changes may be one. */
function classEffects(
  {proposal}: GroupUnderChange,
  {namespace, name}: Identity,
  clusterClass: JsonObject | undefined,
): Effect[] {
  const templates = clusterClass
    ? referencesIn(clusterClass.spec).flatMap((one) => proposal.editOf(one, namespace, one.name) ?? [])
    : proposal.editsWhere(isTemplate).filter((edit) => edit.namespace === namespace);
  const edits = [
    proposal.editOf(CLUSTER_CLASS, namespace, name),
    ...new Set(templates.filter((edit) => edit.before ?? edit.isUnseen)),
  ];
  return edits.flatMap(effectsOfDependency);
}

function referencesIn(value: unknown): Reference[] {
  if (typeof value !== 'object' || value === null) return [];
  const [apiVersion, kind, name] = ['apiVersion', 'kind', 'name'].map((key) => textAt(value, key));
  return apiVersion && kind && name
    ? [{apiGroup: splitApiVersion(apiVersion).apiGroup, kind, name}]
    : Object.values(value).flatMap(referencesIn);
}
