/** What an edit of a Cluster, of its ClusterClass or of that class's templates does to the groups of its topology. */

import {KUBEADM_CONTROL_PLANE} from '../../controllers/control-plane/kubeadm/objects.js';
import {forcedRollout} from '../../controllers/edit-rules.js';
import {isOpaque, topologyEntryName} from '../../controllers/groups.js';
import {controllerOf, CONTROLLERS} from '../../controllers/registry.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {type ApiKind, CORE_GROUP, isSameKind, isTemplateKind} from '../../model/kinds.js';
import {
  type Edit,
  type Effect,
  effectsOfDependency,
  fieldsOf,
  isLifted,
  isPauseChange,
  rollout,
} from '../../model/manifest-change.js';
import {CLUSTER, type Group, hasLabel, type Identity} from '../../model/objects.js';
import {referencesIn} from '../../model/references.js';
import type {Difference} from '../../util/differences.js';
import {
  areEquivalent,
  fieldAt,
  fieldName,
  type FieldPath,
  type JsonObject,
  type StringMap,
  textAt,
  valueAt,
  without,
} from '../../util/json.js';
import {parseTime} from '../../util/time.js';
import {releases} from '../../util/version.js';
import {
  effectsAt,
  type GroupUnderChange,
  type ImpliedGroup,
  namedEntries,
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
const UPGRADE_HOOK = 'metadata.annotations.before-upgrade.hook.cluster.cluster.x-k8s.io';
const METADATA_IN_PLACE_FROM = releases('v1.4.0').from;

export const TOPOLOGY_EDITS: OwnerEdits = {
  isMap: (kind, field) =>
    isSameKind(kind, CLUSTER)
      ? /^spec\.topology\.(variables|workers\.\w+|(controlPlane|workers\.\w+\[[^\]]+\])\.variables\.overrides)$/.test(
          field,
        )
      : isSameKind(kind, CLUSTER_CLASS) && field === 'spec.variables',
  isShared: (kind) => isSameKind(kind, CLUSTER_CLASS) || isTemplateKind(kind),
  // Each group follows the references of its own class of Machines.
  kinds: [{isFor: (kind) => isSameKind(kind, CLUSTER_CLASS), rules: [['elsewhere', 'spec']]}],
  impliedGroups: (id, {spec}) => (isSameKind(id, CLUSTER) ? groupsOfTopology(id, valueAt(spec, 'topology')) : []),
  effectsOn: (subject) => {
    const {group, proposal} = subject;
    // A control plane that is not modelled is known only from its Cluster, without its labels.
    const cluster = proposal.snapshot.clusterOf(group);
    if (!hasLabel(group, LABEL.topologyOwned) && !(isOpaque(group) && cluster?.topology)) return [];
    const edit = proposal.editOf(CLUSTER, group.namespace, group.clusterName);
    const place = cluster?.topology?.clusterClass;
    const raw = place && proposal.statesOf(CLUSTER_CLASS, place.namespace, place.name).after;
    return [
      ...(edit?.after ? clusterEffects(subject, edit, raw) : []),
      ...(place ? classEffects(subject, place, raw) : []),
    ];
  },
};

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
        ['holds-back', 'spec.paused', `metadata.annotations.${ANNOTATION.paused}`, ...fieldsOf(entry, HOLDS)],
        [mayCompareMetadata ? 'may-replace' : 'nothing', `${entry}.metadata`],
        ['nothing', ...fieldsOf(entry, `${IN_PLACE} rollout.after`)],
        ['may-replace', entry],
        ['elsewhere', ...fieldsOf(TOPOLOGY, 'workers controlPlane'), 'spec.availabilityGates', 'metadata'],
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
  const isReleased = edit.differences.some(
    (one) => isLifted(one) && (isPauseChange(one) || one.field.startsWith(UPGRADE_HOOK)),
  );
  return isReleased && !isKnown && from && to && from !== to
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
    ? referencesIn(clusterClass.spec).flatMap(
        ({apiGroup, kind, name: source}) =>
          (apiGroup && source && proposal.editOf({apiGroup, kind}, namespace, source)) || [],
      )
    : proposal.editsWhere(isTemplateKind).filter((edit) => edit.namespace === namespace);
  const edits = [
    proposal.editOf(CLUSTER_CLASS, namespace, name),
    ...new Set(templates.filter((edit) => edit.before ?? edit.isUnseen)),
  ];
  const isForPeople = ({field}: Difference): boolean =>
    /^spec\.(variables\[.*\]\.schema\..*\.(description|example)|patches\[[^\]]+\]\.description)$/.test(field);
  return edits.flatMap((edit) =>
    effectsOfDependency(edit && {...edit, differences: edit.differences.filter((one) => !isForPeople(one))}),
  );
}
