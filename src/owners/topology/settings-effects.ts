/** What the fields of a Cluster and of its class do to a group, apart from its templates and its version. */

import {forcedRollout} from '../../controllers/edit-rules.js';
import {HEALTH_CHECK} from '../../controllers/health/objects.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {
  type Consequence,
  describeEdited,
  type Edit,
  type Effect,
  effectsByRules,
  fieldsOf,
  notModelled,
  objectIdOf,
  rollout,
  unknownEffect,
} from '../../model/manifest-change.js';
import {type Group, POLICIES} from '../../model/objects.js';
import {differences} from '../../util/differences.js';
import {
  areEquivalent,
  fieldAt,
  fieldName,
  type FieldPath,
  isEqual,
  type JsonObject,
  type StringMap,
  textAt,
  valueAt,
  without,
} from '../../util/json.js';
import {parseTime} from '../../util/time.js';
import {releases} from '../../util/version.js';
import {effectsAt, type GroupUnderChange, type Place} from '../count-effects.js';
import {NO_VERSION_CHECK} from './admission.js';
import type {ClusterChange} from './cluster-change.js';
import {coreReleasesFor} from './rules.js';
import {settingOf} from './state.js';
import type {Entry} from './inputs.js';

const TOPOLOGY = 'spec.topology';
const IN_PLACE =
  'nodeDrainTimeout nodeVolumeDetachTimeout nodeDeletionTimeout deletion minReadySeconds readinessGates taints strategy rollout.strategy machineHealthCheck healthCheck';
const HOLDS = [ANNOTATION.deferUpgrade, ANNOTATION.holdUpgradeSequence]
  .map((key) => `metadata.annotations.${key}`)
  .join(' ');
const METADATA_IN_PLACE_FROM = releases('v1.4.0').from;

function ofMetadata({proposal, group}: GroupUnderChange): Consequence {
  return coreReleasesFor(proposal.snapshot, group).from < METADATA_IN_PLACE_FROM ? 'may-replace' : 'nothing';
}

export function clusterEffects(
  subject: GroupUnderChange,
  edit: Edit,
  {section, name}: Pick<Entry, 'section' | 'name'>,
): Effect[] {
  const path: FieldPath = ['spec', 'topology', ...(name ? ['workers', section, {name}] : [section])];
  const entry = fieldName(path);
  return [
    ...effectsAt(edit, subject.group, {
      ...(name ? {entry: {path, whenGone: `the topology no longer has "${name}"`}} : {}),
      count: [...path, 'replicas'],
      whenAbsent: () => countLeftToGroup(subject, fieldAt(edit.after, [...path, 'metadata', 'annotations'])),
      rules: [
        ['holds-back', 'spec.paused', `metadata.annotations.${ANNOTATION.paused}`],
        // These count by what they make of the templates, and of the upgrade.
        [
          'nothing',
          ...fieldsOf(TOPOLOGY, 'version variables class classNamespace classRef'),
          ...fieldsOf(entry, `class variables failureDomain ${HOLDS}`),
        ],
        [ofMetadata(subject), `${entry}.metadata`],
        ['nothing', ...fieldsOf(entry, `${IN_PLACE} rollout.after`)],
        ['may-replace', entry],
        [
          'elsewhere',
          ...fieldsOf(TOPOLOGY, 'workers controlPlane'),
          'spec.availabilityGates',
          'metadata',
          `metadata.annotations.${NO_VERSION_CHECK}`,
        ],
      ],
    }),
    ...forcedRollout(edit, ...rolloutTimes(edit, path), ({createdAt}) => createdAt),
  ];
}

function rolloutTimes({before, after}: Edit, entry: FieldPath): [number | undefined, number | undefined] {
  const timeIn = (raw: unknown): number | undefined => parseTime(textAt(fieldAt(raw, entry), 'rollout', 'after') ?? '');
  return [timeIn(before ?? after), timeIn(after)];
}

/** The topology stops applying the count. That removes it from the group, unless someone else has set it too. */
function countLeftToGroup(
  {group, defaultCount}: GroupUnderChange,
  annotations: unknown,
): ReturnType<Place['whenAbsent']> {
  const isShared = group.provenance.managers.some(({name}) => name !== 'capi-topology');
  return isShared ? undefined : defaultCount(without(annotations) as StringMap);
}

/** An entry that has any setting of `rollout` takes none from its class. */
export function replacesOnDelete({settings, groupClass}: Entry): boolean {
  return (
    textAt(valueAt(settings, 'rollout') ?? valueAt(groupClass?.settings, 'rollout'), 'strategy', 'type') === 'OnDelete'
  );
}

/** What the entry has, or else takes from its class. */
export function inheritedEffects(change: ClusterChange, was: Entry, will: Entry, subject: GroupUnderChange): Effect[] {
  const {ofClass, ofCluster} = change;
  const editOf = (...path: readonly string[]): Edit | undefined =>
    isEqual(valueAt(was.settings, ...path), valueAt(will.settings, ...path)) ? (ofClass ?? ofCluster) : ofCluster;
  const [from, to] = [was, will].map((entry) => settingOf(entry, 'failureDomain'));
  const [oldOrder, order] = [was, will].map((entry) => settingOf(entry, 'deletion', 'order'));
  const [moving, ordering, pacing] = [editOf('failureDomain'), editOf('deletion', 'order'), editOf('rollout')];
  const entry = `${TOPOLOGY}.workers.${will.section}[${will.name}]`;
  const move = {field: `${entry}.failureDomain`, from, to};
  const mayInherit = !will.groupClass && (from === undefined || to === undefined);
  return [
    ...(moving && from !== to ? [mayInherit ? notModelled(moving, [move]) : rollout(moving, move)] : []),
    ...(ordering && oldOrder !== order
      ? [{edit: ordering, type: 'policy', policy: POLICIES.find((one) => one === order) ?? 'Random'} as const]
      : []),
    ...(pacing && replacesOnDelete(was) && !replacesOnDelete(will)
      ? [
          unknownEffect(
            pacing,
            `${describeEdited(pacing)} ends the strategy OnDelete, so Machines that are already outdated are replaced.`,
          ),
        ]
      : []),
    ...checkEffects(editOf('healthCheck'), was, will, subject.group),
    ...classEffects(change, was, will, subject),
  ];
}

/** An entry that sets any test or limit takes none from its class. `maxInFlight` is the group's own. */
function checkOf({settings, groupClass}: Entry): JsonObject | undefined {
  const [own, inherited] = [settings, groupClass?.settings].map((holder): JsonObject => {
    const check = valueAt(holder, 'healthCheck');
    return {...without(check, 'enabled', 'enable'), remediation: without(valueAt(check, 'remediation'), 'maxInFlight')};
  });
  const isOff = ['enabled', 'enable'].some((key) => valueAt(settings, 'healthCheck', key) === false);
  return isOff ? undefined : [own, inherited].find((check) => !areEquivalent(check, {}));
}

/** The topology keeps a health check of the group's own name. */
function checkEffects(
  edit: Edit | undefined,
  was: Entry,
  will: Entry,
  {namespace, name, clusterName}: Group,
): Effect[] {
  const settings = checkOf(will);
  if (!edit || isEqual(checkOf(was), settings)) return [];
  const selector = will.name
    ? {matchLabels: {[LABEL.topologyDeployment]: will.name}}
    : {matchExpressions: [{key: LABEL.controlPlane, operator: 'Exists'}]};
  const id = objectIdOf(HEALTH_CHECK, {namespace, name});
  const raw = settings && {
    apiVersion: `${id.apiGroup}/v1beta2`,
    kind: id.kind,
    metadata: {namespace, name},
    spec: {...settings, clusterName, selector},
  };
  return [{edit, type: 'health-check', id, raw}];
}

function classEffects(
  {before, after, ofClass, ofCluster}: ClusterChange,
  was: Entry,
  will: Entry,
  subject: GroupUnderChange,
): Effect[] {
  const edit = ofClass ?? ofCluster;
  if (!edit || !was.groupClass || !will.groupClass || was.groupClass === will.groupClass) return [];
  const own = will.name ? 'spec.workers' : 'spec.controlPlane';
  const [from, to] = [[before, was] as const, [after, will] as const].map(([{clusterClass}, {groupClass}]) => ({
    spec: {
      ...without(clusterClass?.spec, 'patches', 'variables', 'workers', 'controlPlane'),
      [own.slice(5)]: groupClass?.settings,
    },
  }));
  return effectsByRules({...edit, differences: differences(from, to, () => false)}, [
    [ofMetadata(subject), `${own}.metadata`],
    [
      'elsewhere',
      ...fieldsOf(
        own,
        `${IN_PLACE} class naming failureDomain templateRef bootstrap infrastructure machineInfrastructure`,
      ),
    ],
    ['elsewhere', ...fieldsOf('spec', 'infrastructure availabilityGates kubernetesVersions upgrade')],
  ]).map((effect) => ({...effect, edit}));
}
