/** Gathers what a change does to one group: by its own manifest, its templates, its Cluster, its owners and all above them. */

import {defaultedCount, type GroupEdit} from '../controllers/edit-rules.js';
import {isOpaque, machinesOf, parentOf, releaseOf} from '../controllers/groups.js';
import {apiOfObject, controllerNamedBy, controllerOf} from '../controllers/registry.js';
import type {Release} from '../controllers/release/detect.js';
import type {RawObject} from '../model/decode/decoder.js';
import {LABEL} from '../model/keys.js';
import {isSameKind, isTemplateKind} from '../model/kinds.js';
import {
  describeEdited,
  type Edit,
  type Effect,
  effectsByRules,
  effectsOfDependency,
  type FieldRules,
  isPauseChange,
  keyOf,
  notCompared,
  note,
  notModelled,
  type ObjectId,
  objectIdOf,
  type OfType,
  type Proposal,
  removalEffect,
  unknownEffect,
} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, type Group, hasLabel, isGroup, uidsOf} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {countEffects, type GroupUnderChange} from '../owners/count-effects.js';
import {OWNER_EDITS} from '../owners/judges.js';
import {ownershipOf} from '../owners/ownership.js';
import {createDecoder} from '../read/objects/snapshot-of.js';
import {unfilledManifest} from '../read/objects/unpack.js';
import {remember} from '../util/collections.js';
import {type Difference, isWithin, overlaps} from '../util/differences.js';
import {UserError} from '../util/errors.js';
import {MalformedObject} from '../util/schema.js';
import {releases} from '../util/version.js';
import {Change} from './change.js';
import {effectsOfStep, Paths, type PathStep} from './paths.js';
import {standsForMachines} from './submissions.js';

export interface Touched {
  readonly group: Group;
  /** With its new spec, and its present count and status. */
  readonly edited: Group;
  readonly release: Release;
  readonly effects: readonly Effect[];
}

/** Asks the modules about each group, and keeps the keys of all objects that are on the path to any. */
export class Survey {
  readonly reached = new Set<string>();
  private readonly decoder = createDecoder();
  private readonly memos = new Map<object, unknown>();
  /** Undefined if the change has nothing but what the modules ask for anyway. */
  readonly paths: Paths | undefined;

  constructor(
    readonly change: Change,
    private readonly purpose: Pick<Proposal, 'isByManifests' | 'isGathering'>,
  ) {
    const isPlain = change.submissions.every((one) => controllerNamedBy(one) ?? isSameKind(one, CLUSTER));
    this.paths = isPlain && !change.presumesRemovals ? undefined : new Paths(change);
  }

  touch(group: Group): Touched {
    const {change} = this;
    const {snapshot} = change;
    const asked = new Map<string, ObjectId>();
    const proposal = this.proposalFor(asked);
    const {edits: rules} = controllerOf(group);
    const release = releaseOf(snapshot, group);
    const isChild = parentOf(snapshot, group) !== undefined;
    // A MachineSet has copies of its MachineDeployment's traces.
    const edit =
      isChild && !change.submissionOf(objectIdOf(group.type, group))
        ? undefined
        : proposal.editOf(group.type, group.namespace, group.name);
    const decoded = edit?.differences.length && !isOpaque(group) ? this.decode(edit) : undefined;
    const specified = isGroup(decoded) ? withSpecOf(decoded, group) : group;
    const defaultCount: GroupUnderChange['defaultCount'] = (annotations) =>
      defaultedCount(group, {...specified.annotations, ...annotations}, rules, release);
    const subject = {group, proposal, release, defaultCount};

    const judged = [
      ...(edit ? ownEffects({edit, before: group, after: specified, proposal, release}, subject) : []),
      ...(isChild
        ? []
        : [
            ...templateEffects(subject, specified),
            ...clusterEffects(subject),
            ...OWNER_EDITS.flatMap(({effectsOn}) => effectsOn?.(subject) ?? []),
          ]),
    ];
    const steps = isChild ? undefined : this.paths?.from(startsOf(snapshot, group, asked));
    const above = [...(steps ?? [])].flatMap(([key, step]) => {
      const ofStep = asked.has(key) ? undefined : change.editOf(step.id);
      return ofStep ? effectsOfStep(step, ofStep) : [];
    });
    const edits = [...asked.values(), ...[...(steps?.values() ?? [])].map(({id}) => id)].flatMap(
      (id) => change.editOf(id) ?? [],
    );
    for (const one of edits) this.reached.add(keyOf(one));
    const unread = edits.flatMap((one) =>
      one.unread && !isHarmlessTemplate(one, group) ? [unknownEffect(one, one.unread)] : [],
    );
    const effects = [...judged, ...above, ...unread].map(withDoubt);
    const edited = effects.some(({type}) => type === 'resume') ? (rules.resumed?.(specified) ?? specified) : specified;
    return {group, edited, release, effects};
  }

  /** Undefined for an object that is removed, or of a kind that no module models. */
  decode(edit: Edit): ApiObject | undefined {
    const {after} = edit;
    try {
      return (
        after &&
        this.decoder.typeOf(edit) &&
        this.change.snapshot.memo(edit, () => this.decoder.decode(after as RawObject))
      );
    } catch (error) {
      if (!(error instanceof MalformedObject)) throw error;
      const what = `The manifest of ${describeEdited(edit)}`;
      const isTemplate = /"(replicas|quantity|count)":\{/.test(JSON.stringify(after));
      throw isTemplate
        ? unfilledManifest(what)
        : new UserError(`${what} is not valid: ${error.message}.`, 'Correct the manifest.');
    }
  }

  private proposalFor(asked: Map<string, ObjectId>): Proposal {
    const {change, purpose} = this;
    const memo: Proposal['memo'] = <Value>(key: object, compute: () => Value) =>
      remember(this.memos, key, compute) as Value;
    return {
      snapshot: change.snapshot,
      editOf: (kind, namespace, name) => {
        const wanted = objectIdOf(kind, {namespace, name});
        const id = change.submissionOf(wanted) ?? wanted;
        asked.set(keyOf(id), id);
        return change.editOf(id);
      },
      statesOf: (kind, namespace, name, version) => change.statesOf(objectIdOf(kind, {namespace, name}), version),
      editsWhere: (test) =>
        memo(test, () => change.submissions.filter(test).flatMap((one) => change.editOf(one) ?? [])),
      comesFirst: (first, second) => !purpose.isByManifests && change.comesFirst(first, second),
      memo,
      ...purpose,
    };
  }
}

/** The group goes with itself, its Cluster and the objects that hold its count. Anything else that a module asked for shapes it. */
function startsOf(snapshot: Snapshot, group: Group, asked: ReadonlyMap<string, ObjectId>): PathStep[] {
  const holders = remember(
    snapshot.memo(holdersOf, () => new Map<Group, ObjectId[]>()),
    group,
    () => holdersOf(snapshot, group),
  );
  return [
    ...holders.map((id) => ({id, tie: 'deletes'}) as const),
    ...[...asked.values()].map((id) => ({id, tie: 'feeds'}) as const),
  ];
}

function holdersOf(snapshot: Snapshot, group: Group): ObjectId[] {
  const {hasClusters, type: machineType} = apiOfObject(group);
  return [
    ...ownershipOf(snapshot, group).chain.flatMap(({holder}) =>
      holder && standsForMachines(holder.type) ? objectIdOf(holder.type, holder) : [],
    ),
    objectIdOf(group.type, group),
    // It stands for the group's Machines, whose CRD can be removed.
    objectIdOf(machineType, {namespace: group.namespace, name: ''}),
    ...(hasClusters ? [objectIdOf(CLUSTER, {namespace: group.namespace, name: group.clusterName})] : []),
  ];
}

/** A dry run counts as a new generation, and an older API version shows less of the status. */
function withSpecOf(decoded: Group, group: Group): Group {
  const {replicas, statesCount, statusReplicas, readyReplicas, hasObservedSpec, conditions, provenance, clusterName} =
    group;
  return {
    ...decoded,
    replicas,
    statesCount,
    statusReplicas,
    readyReplicas,
    hasObservedSpec,
    conditions,
    provenance,
    clusterName,
  };
}

function ownEffects(change: GroupEdit, {group, defaultCount}: GroupUnderChange): Effect[] {
  const {edit} = change;
  const {countWrite, edits} = controllerOf(group);
  if (!edit.after)
    return [
      removalEffect(edits.leavesMachines ? {...edit, keeping: {cause: 'its Machines stay', isSure: true}} : edit),
    ];
  if (!edit.before) return [notCompared(edit)];
  return [
    ...(countWrite === 'none' ? [] : countEffects(edit, group, ['spec', 'replicas'], defaultCount)),
    ...edits.effects(change),
  ];
}

function isHarmlessTemplate(edit: Edit, group: Group): boolean {
  return isTemplateKind(edit) && !controllerOf(group).edits.followsTemplates && !hasLabel(group, LABEL.topologyOwned);
}

function templateEffects({group, proposal, release}: GroupUnderChange, edited: Group): Effect[] {
  const {templates, followsTemplates, outlivesTemplateFrom} = controllerOf(group).edits;
  const editsOf = (one: Group): Edit[] =>
    (templates?.(one) ?? []).flatMap(
      (reference) => (reference?.name && proposal.editOf(reference, group.namespace, reference.name)) || [],
    );
  const [used, wanted] = [editsOf(group), editsOf(edited)];
  if (followsTemplates)
    return wanted.filter((edit) => used.includes(edit)).flatMap((edit) => effectsOfDependency(edit));
  if (hasLabel(group, LABEL.topologyOwned)) return [];
  const needsOld = outlivesTemplateFrom !== undefined && release.range.from < releases(outlivesTemplateFrom).from;
  return [...new Set([...used, ...wanted])].flatMap((edit) => {
    const what = describeEdited(edit);
    const isWanted = wanted.includes(edit);
    if (edit.after) {
      const isEdited =
        isWanted && used.includes(edit) && edit.differences.some(({field}) => !isWithin(field, 'metadata'));
      return isEdited
        ? [
            note(
              edit,
              'info',
              'not-rolled-out',
              `${what} is edited in place, so only Machines that are made later get the change. Give it a new name to start a rollout.`,
            ),
          ]
        : [];
    }
    if (edit.keeping?.isSure) return [];
    if (isWanted)
      return [
        note(
          edit,
          'warning',
          'stalled',
          `The manifests lack ${what}, which is still in use. Without it, no Machine can be made or replaced.`,
        ),
      ];
    const stall = `The manifests no longer have ${what}. Before Cluster API ${outlivesTemplateFrom ?? ''}, a rollout stalls once the template of its old Machines is gone. Remove it after the rollout.`;
    return needsOld ? [note(edit, 'warning', 'stalled', stall)] : [];
  });
}

const CLUSTER_RULES: FieldRules = [
  ['nothing', 'spec.paused'],
  ['elsewhere', 'metadata', 'spec.availabilityGates'],
];

function clusterEffects({group, proposal}: GroupUnderChange): Effect[] {
  const edit = apiOfObject(group).hasClusters
    ? proposal.editOf(CLUSTER, group.namespace, group.clusterName)
    : undefined;
  if (!edit) return [];
  if (!edit.after) return [removalEffect(edit)];
  if (hasLabel(group, LABEL.topologyOwned))
    return edit.differences.some(isPauseChange) ? [{edit, type: 'nothing'}] : [];
  // A group beside a topology is no part of it.
  return effectsByRules(edit, [...CLUSTER_RULES, ['elsewhere', 'spec.topology']]);
}

/** An effect is no surer than the difference that it comes from. */
function withDoubt(effect: Effect): Effect {
  const {edit} = effect;
  const doubtful = edit.differences.filter(({doubt}) => doubt);
  const at = (field: string): Difference | undefined => doubtful.find((one) => overlaps(one.field, field));
  if (effect.type === 'count') return {...effect, doubt: at(effect.field)?.doubt ?? effect.doubt};
  if (effect.type === 'rollout') {
    const difference = at(effect.difference.field);
    return difference ? notModelled(edit, [difference]) : effect;
  }
  const entry =
    effect.type === 'removal'
      ? doubtful.find(({field, to}) => field.endsWith('].name') && to === undefined)
      : undefined;
  return effect.type === 'removal' && entry ? {...effect, isSure: false} : effect;
}

export function effectsOfType<Type extends Effect['type']>(
  {effects}: Pick<Touched, 'effects'>,
  type: Type,
): OfType<Type>[] {
  return effects.filter((effect): effect is OfType<Type> => effect.type === type);
}

/** The uids of the Machines that a rollout would replace. */
export function outdatedBy(touched: Touched, snapshot: Snapshot): Set<string> {
  const rollouts = effectsOfType(touched, 'rollout');
  const machines = rollouts.length > 0 ? machinesOf(snapshot, touched.group) : [];
  return uidsOf(machines.filter((machine) => rollouts.some(({spares}) => !spares?.(machine))));
}
