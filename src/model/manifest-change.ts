/** What a proposed change does to single objects, and what the modules of both registries make of that. */

import {groupBy} from '../util/collections.js';
import {type Difference, isWithin} from '../util/differences.js';
import {type JsonObject, textAt} from '../util/json.js';
import {listed} from '../util/words.js';
import type {ApiKind} from './kinds.js';
import type {Identity, Machine, Policy} from './objects.js';
import type {Snapshot} from './snapshot.js';

/** One object, as it is and as it would be. Both are in the same API version. */
export interface Edit extends ApiKind, Identity {
  /** Undefined if the object is new, or could not be seen. */
  readonly before: JsonObject | undefined;
  /** Undefined if the change removes the object. */
  readonly after: JsonObject | undefined;
  /** What the user wrote, now and in the previous manifests. */
  readonly manifest: JsonObject | undefined;
  readonly previous: JsonObject | undefined;
  /** Objects of this kind were not read, so the lack of `before` does not show that it is new. */
  readonly isUnseen: boolean;
  /** Some owner's module judges this kind. */
  readonly isPlatforms: boolean;
  /** In labels, annotations and content. Empty without both sides. */
  readonly differences: readonly Difference[];
}

/** The whole change, laid over what exists. */
export interface Proposal {
  readonly snapshot: Snapshot;
  /** Undefined unless the change has that object. */
  editOf(kind: ApiKind, namespace: string, name: string): Edit | undefined;
  /** As it would be after the change, for the kinds that `Owner.edits.lookUps` names. */
  rawOf(kind: ApiKind, namespace: string, name: string): JsonObject | undefined;
  /** The answer is kept for each test, so pass the same function each time. */
  editsWhere(test: (edit: Edit) => boolean): readonly Edit[];
}

/** One thing that an edit does to one group. */
export type Effect = {readonly edit: Edit} & (
  | {readonly type: 'nothing'}
  | CountEffect
  | {readonly type: 'policy'; readonly policy: Policy}
  /** `cause` completes "All of its Machines go, because ...". */
  | {readonly type: 'removal'; readonly cause: string; readonly isSure: boolean}
  | {readonly type: 'rollout'; readonly difference: Difference; readonly spares?: (machine: Machine) => boolean}
  /** It may replace Machines. `cause` is a whole sentence. */
  | {readonly type: 'unknown'; readonly fields: readonly string[]; readonly cause: string}
);

export interface CountEffect {
  readonly type: 'count';
  readonly field: string;
  readonly replicas: number;
  /** The manifest no longer has the count, so this is a default. */
  readonly isDropped?: boolean;
  /** A sentence, if the count may turn out otherwise. */
  readonly doubt?: string | undefined;
}

/** `elsewhere`: the field belongs to another group of the same object. */
export type Consequence = 'replaces' | 'may-replace' | 'nothing' | 'elsewhere';

/** Each row holds for its fields and all that is inside them. The first that fits counts, and without one it is `may-replace`. */
export type FieldRules = readonly (readonly [Consequence, ...fields: string[]])[];

export function describeEdited({kind, name}: Pick<Edit, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}

export function effectsByRules(edit: Edit, rules: FieldRules): Effect[] {
  const consequenceOf = ({field, isOfForm}: Difference): Consequence => {
    const consequence = rules.find(([, ...fields]) => fields.some((outer) => isWithin(field, outer)))?.[0];
    return consequence === undefined || (consequence === 'replaces' && isOfForm) ? 'may-replace' : consequence;
  };
  const sorted = groupBy(edit.differences, consequenceOf);
  const unknown = sorted.get('may-replace');
  return [
    ...(sorted.get('replaces') ?? []).map((difference) => rollout(edit, difference)),
    ...(unknown ? [notModelled(edit, unknown)] : []),
    ...(sorted.has('nothing') ? [{edit, type: 'nothing'} as const] : []),
  ];
}

/** A Machine that already runs the new version stays, as when an upgrade is taken back. */
export function rollout(edit: Edit, difference: Difference): Effect {
  const spares = ({version}: Machine): boolean => difference.field.endsWith('.version') && version === difference.to;
  return {edit, type: 'rollout', difference, spares};
}

/** Names the fields and never their values, which may be credentials. */
export function notModelled(edit: Edit, changed: readonly Pick<Difference, 'field'>[]): Effect {
  const fields = changed.map(({field}) => field);
  return {edit, type: 'unknown', fields, cause: `${describeEdited(edit)} changes in ${listed(fields)}.`};
}

/** For an object that some group is known to depend on. */
export function notCompared(edit: Edit): Effect {
  const cause = `${describeEdited(edit)} is in the manifests, but its present state was not read, so there is no telling what changes. Add it to the dump, or pass the old manifests with --previous.`;
  return {edit, type: 'unknown', fields: [], cause};
}

/** For an object of which nothing is modelled, except that a group depends on it. */
export function effectsOfDependency(edit: Edit | undefined): Effect[] {
  if (!edit) return [];
  if (!edit.after)
    return [{edit, type: 'unknown', fields: [], cause: `${describeEdited(edit)} is no longer in the manifests.`}];
  return edit.before ? effectsByRules(edit, [['elsewhere', 'metadata']]) : [notCompared(edit)];
}

const KEPT_WHEN_REMOVED = {
  'kustomize.toolkit.fluxcd.io/prune': /^disabled$/,
  'argocd.argoproj.io/sync-options': /Prune=(false|confirm)/,
  'helm.sh/resource-policy': /^keep$/,
};

/** For an object that the old manifests have and the new ones lack. */
export function removalEffect(edit: Edit): Effect {
  const guard = Object.entries(KEPT_WHEN_REMOVED).find(([key, pattern]) =>
    ['annotations', 'labels'].some((map) => pattern.test(textAt(edit.before, 'metadata', map, key) ?? '')),
  )?.[0];
  const cause = `the manifests no longer have ${describeEdited(edit)}${guard ? `, unless ${guard} keeps it` : ''}`;
  return {edit, type: 'removal', cause, isSure: guard === undefined};
}

/** Resuming lets through whatever has been waiting. */
export function isPauseChange({field}: Difference): boolean {
  return /^(spec\.|metadata\.annotations\..*\/)paused(Until)?$/.test(field);
}
