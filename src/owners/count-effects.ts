/** What owners share in judging an edit of their objects. */

import type {Release} from '../controllers/release/detect.js';
import type {KindRules} from '../model/applying.js';
import type {ApiKind} from '../model/kinds.js';
import {
  type CountEffect,
  describeEdited,
  type Edit,
  type Effect,
  effectsByRules,
  effectsOfDependency,
  type FieldRules,
  notCompared,
  notModelled,
  type ObjectId,
  type Proposal,
  removalEffect,
} from '../model/manifest-change.js';
import type {Group, Identity} from '../model/objects.js';
import {entriesByName} from '../util/differences.js';
import {UserError} from '../util/errors.js';
import {fieldAt, fieldName, type FieldPath, type JsonObject, type StringMap} from '../util/json.js';

/** A group under a proposed change. */
export interface GroupUnderChange {
  readonly group: Group;
  readonly proposal: Proposal;
  readonly release: Release;
  /** The count that the group's webhook would fill in, given these further annotations. */
  readonly defaultCount: (annotations?: StringMap) => Pick<CountEffect, 'replicas' | 'doubt'>;
}

export interface OwnerEdits {
  /** The kinds that exist only to make Machines. Any other counts only where a group's chain of owners leads to it. */
  readonly isOwnKind?: (kind: ApiKind) => boolean;
  /** Whether a list of its objects is a map by name, so that its order and its emptiness mean nothing. */
  readonly isMap?: (kind: ApiKind, field: string) => boolean;
  /** The namespaces that hold the groups of such an object, if not its own. Undefined for another owner's kind. */
  readonly groupNamespaces?: (object: ApiKind & Identity, manifest: JsonObject) => readonly string[] | undefined;
  /** Objects of this kind can have users in any namespace. */
  readonly isShared?: (kind: ApiKind) => boolean;
  readonly kinds?: readonly KindRules[];
  /** The object by which the server judges and defaults this one. A dry run knows only its present state. */
  readonly judgedBy?: (id: ObjectId, raw: JsonObject) => ObjectId | undefined;
  /** The groups that it would make from this manifest, for a change that is judged without a cluster. */
  readonly impliedGroups?: (id: ObjectId, manifest: JsonObject) => readonly ImpliedGroup[];
  readonly effectsOn?: (subject: GroupUnderChange) => Effect[];
}

/** As much of a group as ties it to its owner. The values are taken from a manifest as they are. */
export interface ImpliedGroup extends Identity {
  readonly type: ApiKind;
  readonly clusterName: string;
  readonly replicas: unknown;
  readonly version?: unknown;
  /** As `spec.strategy` of a MachineDeployment before v1beta2. */
  readonly strategy?: unknown;
  readonly labels?: StringMap;
  readonly annotations?: unknown;
}

/** The entries of a list that have names. */
export function namedEntries(list: unknown): [name: string, entry: unknown][] {
  return Object.entries(entriesByName(list) ?? {});
}

/** Where one group is in an owner's object. */
export interface Place {
  /** Its entry in a list, with how to say that it is gone. */
  readonly entry?: {readonly path: FieldPath; readonly whenGone: string};
  /** Undefined where the owner leaves the count to the autoscaler. */
  readonly count: FieldPath | undefined;
  /** What becomes of a count that is left out. Undefined: it stays as it is. */
  readonly whenAbsent: () => Pick<CountEffect, 'replicas' | 'doubt'> | undefined;
  /** A sentence, if it is not sure that this count reaches the group. */
  readonly doubt?: string;
  readonly rules: FieldRules;
}

export function effectsAt(edit: Edit, group: Group, {entry, count, whenAbsent, doubt, rules}: Place): Effect[] {
  if (!edit.after) return [removalEffect(edit)];
  if (entry && fieldAt(edit.after, entry.path) === undefined) {
    const isNews = !edit.before || fieldAt(edit.before, entry.path) !== undefined;
    return isNews ? [{edit, type: 'removal', cause: entry.whenGone, isSure: true}] : [];
  }
  const counts = (count ? countEffects(edit, group, count, whenAbsent) : []).map((effect) => ({doubt, ...effect}));
  const counted: FieldRules = count ? [['nothing', fieldName(count)]] : [];
  return [...counts, ...(edit.before ? effectsByRules(edit, [...counted, ...rules]) : [notCompared(edit)])];
}

/** An owner that is paused passes nothing on, so what is sure of its edits only may happen. Its own deletion goes ahead. */
export function whilePaused(effects: readonly Effect[], owner: string): Effect[] {
  const doubt = `${owner} is paused, so this waits until it is resumed.`;
  return effects.map((effect): Effect => {
    const {edit} = effect;
    if (effect.type === 'count') return {...effect, doubt};
    if (effect.type === 'rollout') return notModelled(edit, [{...effect.difference, doubt}]);
    return effect.type === 'removal' && edit.after ? {...effect, isSure: false} : effect;
  });
}

/** Also for a group's own count. */
export function countEffects(edit: Edit, group: Group, path: FieldPath, whenAbsent: Place['whenAbsent']): Effect[] {
  const field = fieldName(path);
  const [from, to, written] = [edit.before, edit.after, edit.manifest].map((raw) => fieldAt(raw, path) ?? undefined);
  if (to !== undefined && !(Number.isInteger(to) && Number(to) >= 0))
    throw new UserError(
      `${field} of ${describeEdited(edit)} is not a count.`,
      'Give it a whole number, 0 or more, without quotes.',
    );
  if (to === (edit.before ? from : group.replicas)) return [];
  const count = typeof to === 'number' ? {replicas: to} : edit.before && whenAbsent();
  return count ? [{edit, type: 'count', field, ...count, isDropped: written === undefined}] : [];
}

/** For an owner whose count is found by convention only, so that the plan is never sure of it. */
export function effectsOfGuessedCount(
  edit: Edit,
  group: Group,
  path: FieldPath,
  doubt: string,
  otherCounts: readonly string[] = [],
): Effect[] {
  const known = typeof fieldAt(edit.before, path) === 'number' && typeof fieldAt(edit.after, path) === 'number';
  if (!known) return edit.after ? effectsOfDependency(edit) : [removalEffect(edit)];
  return effectsAt(edit, group, {
    count: path,
    whenAbsent: () => undefined,
    doubt,
    rules: [['elsewhere', 'metadata', ...otherCounts]],
  });
}
