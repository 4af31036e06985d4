/** Gathers what a change does to one group: by its own manifest, its templates, its Cluster and its owners. */

import {defaultedCount, type GroupEdit} from '../controllers/edit-rules.js';
import {isOpaque, machinesOf, parentOf, releaseOf} from '../controllers/groups.js';
import {apiOfObject, controllerOf} from '../controllers/registry.js';
import type {Release} from '../controllers/release/detect.js';
import type {Decoder, RawObject} from '../model/decode/decoder.js';
import {LABEL} from '../model/keys.js';
import {
  type Edit,
  type Effect,
  effectsByRules,
  effectsOfDependency,
  isPauseChange,
  notCompared,
  type Proposal,
  removalEffect,
} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, type Group, hasLabel, isGroup} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {countEffects, type GroupUnderChange} from '../owners/count-effects.js';
import {ownershipOf} from '../owners/ownership.js';
import {OWNERS} from '../owners/registry.js';
import {unfilledManifest} from '../read/objects/unpack.js';
import {UserError} from '../util/errors.js';
import {fieldAt, fieldName, type JsonObject} from '../util/json.js';
import {MalformedObject} from '../util/schema.js';

export interface Touched {
  readonly group: Group;
  /** With its new spec, and its present count and status. */
  readonly edited: Group;
  readonly release: Release;
  readonly effects: readonly Effect[];
}

export function decodeEdited(decoder: Decoder, {after, kind, name}: Edit): ApiObject | undefined {
  try {
    return after && decoder.decode(after as RawObject);
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    const isTemplate = /"(replicas|quantity|count)":("[^"]*\$\{|\{)/.test(JSON.stringify(after));
    throw isTemplate
      ? unfilledManifest(`The manifest of ${kind} ${name}`)
      : new UserError(`The manifest of ${kind} ${name} is not valid: ${error.message}.`, 'Correct the manifest.');
  }
}

export function touch(group: Group, proposal: Proposal, decoder: Decoder): Touched {
  const {snapshot} = proposal;
  const {edits: rules} = controllerOf(group);
  const release = releaseOf(snapshot, group);
  const edit = proposal.editOf(group.type, group.namespace, group.name);
  const decoded = edit?.differences.length && !isOpaque(group) ? decodeEdited(decoder, edit) : undefined;
  const edited = isGroup(decoded) ? withSpecOf(decoded, group) : group;
  const defaultCount: GroupUnderChange['defaultCount'] = (annotations) =>
    defaultedCount(group, {...edited.annotations, ...annotations}, rules, release);
  const subject = {group, proposal, release, defaultCount};
  const own = edit ? ownEffects({edit, before: group, after: edited, snapshot, release}, subject) : [];
  if (parentOf(snapshot, group)) return {group, edited, release, effects: own};
  const above = [
    ...templateEffects(edited, proposal),
    ...clusterEffects(subject),
    ...OWNERS.flatMap(({edits}) => edits?.effectsOn(subject) ?? []),
  ];
  const effects = [...own, ...above];
  return {group, edited, release, effects: [...effects, ...countLeftOut(subject, effects)]};
}

/** A dry run counts as a new generation, and an older API version shows less of the status. */
function withSpecOf(
  decoded: Group,
  {replicas, statesCount, statusReplicas, readyReplicas, hasObservedSpec, conditions, provenance}: Group,
): Group {
  return {...decoded, replicas, statesCount, statusReplicas, readyReplicas, hasObservedSpec, conditions, provenance};
}

function ownEffects(change: GroupEdit, {group, defaultCount}: GroupUnderChange): Effect[] {
  const {edit} = change;
  if (!edit.after) return [removalEffect(edit)];
  if (!edit.before) return [notCompared(edit)];
  const {countWrite, edits} = controllerOf(group);
  return [
    ...(countWrite === 'none' ? [] : countEffects(edit, group, ['spec', 'replicas'], defaultCount)),
    ...edits.effects(change),
  ];
}

/** Controllers compare a template by its name, so one that could not be compared here is no cause for doubt. */
function templateEffects(group: Group, proposal: Proposal): Effect[] {
  return (controllerOf(group).edits.templates?.(group) ?? []).flatMap((reference) => {
    const edit = reference && proposal.editOf(reference, group.namespace, reference.name);
    return edit?.before ? effectsOfDependency(edit) : [];
  });
}

function clusterEffects({group, proposal}: GroupUnderChange): Effect[] {
  const edit = apiOfObject(group).hasClusters
    ? proposal.editOf(CLUSTER, group.namespace, group.clusterName)
    : undefined;
  if (!edit) return [];
  if (!edit.after) return [removalEffect(edit)];
  const resumed = edit.differences.some(isPauseChange) ? [{edit, type: 'nothing'} as const] : [];
  if (hasLabel(group, LABEL.topologyOwned)) return resumed;
  return [
    ...resumed,
    ...effectsByRules(edit, [
      ['may-replace', 'spec.controlPlaneRef', 'spec.infrastructureRef'],
      ['elsewhere', 'spec', 'metadata'],
    ]),
  ];
}

/**
 * The manifest has no count, and this way of applying leaves it be. The program that really applies it may not:
 * it removes a field that it has set itself.
 */
function countLeftOut({group, proposal}: GroupUnderChange, effects: readonly Effect[]): Effect[] {
  const {field, top} = ownershipOf(proposal.snapshot, group);
  const edit = field && proposal.editOf(field.object.type, field.object.namespace, field.object.name);
  if (!field || !edit?.after || effects.some(({type}) => type === 'count' || type === 'removal')) return [];
  const path = field.path.map((key) => (typeof key === 'number' ? {name: field.entryName ?? ''} : key));
  const isLeftOut = (manifest: JsonObject | undefined): boolean =>
    manifest !== undefined && fieldAt(manifest, path) === undefined;
  const wasApplied = field.provenance.isInLastApplied === true || (!top.owner.writable && top.field === field);
  if (!isLeftOut(edit.manifest) || isLeftOut(edit.previous) || !wasApplied || fieldAt(edit.after, path) === undefined)
    return [];
  const {replicas} = defaultedCount(
    group,
    group.annotations,
    controllerOf(group).edits,
    releaseOf(proposal.snapshot, group),
  );
  const manager = field.provenance.managers.find(({applies}) => applies)?.name;
  const doubt = `The count stays under the kind of apply that was tried here, but not if the program that has set it so far applies this manifest. To be sure, pass ${manager ? `--server-side --field-manager=${manager}` : 'the old manifests with --previous'}.`;
  return replicas < group.replicas
    ? [{edit, type: 'count', field: fieldName(path), replicas, isDropped: true, doubt}]
    : [];
}

export type OfType<Type> = Extract<Effect, {type: Type}>;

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
  return new Set(machines.filter((machine) => rollouts.some(({spares}) => !spares?.(machine))).map(({uid}) => uid));
}
