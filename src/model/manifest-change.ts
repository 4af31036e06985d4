/** What a proposed change does to single objects, and what the modules of both registries make of that. */

import {groupBy} from '../util/collections.js';
import {type Difference, isWithin} from '../util/differences.js';
import type {JsonObject} from '../util/json.js';
import {capitalised} from '../util/words.js';
import {listedFields} from './field-names.js';
import {type Finding, finding} from './findings.js';
import {steersController} from './keys.js';
import type {ApiKind} from './kinds.js';
import type {Identity, Machine, Policy, TemplateMetadata} from './objects.js';
import {Snapshot} from './snapshot.js';

export interface ObjectId extends ApiKind, Identity {}

export function keyOf({apiGroup, kind, namespace, name}: ObjectId): string {
  return `${kind}.${apiGroup} ${namespace}/${name}`;
}

export function objectIdOf({apiGroup, kind}: ApiKind, {namespace, name}: Identity): ObjectId {
  return {apiGroup, kind, namespace, name};
}

/** Why an object outlives its manifest, or may. `cause` is a clause. */
export interface Keeping {
  readonly cause: string;
  readonly isSure: boolean;
}

/** One object, as it is and as it would be. Both are in the same API version. */
export interface Edit extends ObjectId {
  /** Undefined if the object is new, or could not be seen. */
  readonly before: JsonObject | undefined;
  /** Undefined if the change removes the object. */
  readonly after: JsonObject | undefined;
  /** What the user wrote, now and in the previous manifests. */
  readonly manifest: JsonObject | undefined;
  readonly previous: JsonObject | undefined;
  /** It was not read, so the lack of `before` does not show that it is new. */
  readonly isUnseen: boolean;
  /** In labels, annotations and content. Empty without both sides. */
  readonly differences: readonly Difference[];
  /** A sentence, if a part of the manifest could not be read. `after` has the present value there. */
  readonly unread?: string | undefined;
  readonly keeping?: Keeping | undefined;
  /** A server has taken it in a dry run. */
  readonly isAccepted?: boolean;
  /** Completes "All of its Machines go, because ...", where the object goes although it has a manifest. */
  readonly whyRemoved?: string | undefined;
}

/** The whole change, laid over what exists. Whatever a module asks for about a group is on that group's path. */
export interface Proposal {
  readonly snapshot: Snapshot;
  /** Undefined unless the change has that object. */
  editOf(kind: ApiKind, namespace: string, name: string): Edit | undefined;
  /** The object as it is and as it would be, in this API version if there is a choice. Undefined where it does not exist, or was not read. */
  statesOf(kind: ApiKind, namespace: string, name: string, version?: string): Pick<Edit, 'before' | 'after'>;
  /** Whether the first is sure to be applied before the second. */
  comesFirst(first: ObjectId, second: ObjectId): boolean;
  /** Works something out once for the whole change. */
  memo<Value>(key: object, compute: () => Value): Value;
  /** The old manifests stand for the cluster, so there is nothing that a controller has made. */
  readonly isByManifests: boolean;
  /** Only what a module asks for counts now, so that it can be read. Its answer is thrown away. */
  readonly isGathering: boolean;
  /** The answer is kept for each test, so pass the same function each time. */
  editsWhere(test: (kind: ApiKind) => boolean): readonly Edit[];
}

type Spares = (machine: Machine) => boolean;

/** One thing that an edit does to one group. */
export type Effect = {readonly edit: Edit} &
  /** `summary` says why nothing happens, where a reviewer would expect otherwise. */
  (
    | {readonly type: 'nothing'; readonly summary?: string}
    /** It deletes nothing, but a reviewer should know. */
    | {readonly type: 'note'; readonly finding: Finding}
    | CountEffect
    /** A health check of the group's Machines is added, edited or, without `raw`, removed. */
    | {readonly type: 'health-check'; readonly id: ObjectId; readonly raw: JsonObject | undefined}
    | {readonly type: 'policy'; readonly policy: Policy}
    /** The owner lets the group's rollouts run again. */
    | {readonly type: 'resume'}
    /** `cause` completes "All of its Machines go, because ...". */
    | {readonly type: 'removal'; readonly cause: string; readonly isSure: boolean}
    /** `summary` takes the place of the difference in words. It holds no value from a manifest. */
    | {readonly type: 'rollout'; readonly difference: Difference; readonly spares?: Spares; readonly summary?: string}
    /** It may delete or replace Machines. `cause` is a whole sentence. `code` names a change that would not go through. */
    | {
        readonly type: 'unknown';
        readonly fields: readonly string[];
        readonly cause: string;
        readonly spares?: Spares;
        readonly code?: 'apply-refused' | 'stalled' | undefined;
      }
  );

export type OfType<Type> = Extract<Effect, {type: Type}>;

export interface CountEffect {
  readonly type: 'count';
  readonly field: string;
  readonly replicas: number;
  /** The manifest no longer has the count, so this is a default. */
  readonly isDropped?: boolean;
  /** Why this count arrives now, although the change does not alter it. */
  readonly summary?: string;
  /** A sentence, if the count may turn out otherwise. */
  readonly doubt?: string | undefined;
}

/**
 * `elsewhere`: the field belongs to another group of the same object.
 * `holds-back`: setting it does nothing, and lifting it lets through whatever has been waiting.
 */
export type Consequence = 'replaces' | 'may-replace' | 'holds-back' | 'nothing' | 'elsewhere';

/** Each row holds for its fields and all that is inside them. The first that fits counts, and without one it is `may-replace`. */
export type FieldRules = readonly (readonly [Consequence, ...fields: string[]])[];

export function fieldsOf(outer: string, fields: string): string[] {
  return fields.split(/\s+/).map((field) => `${outer}.${field}`);
}

export function describeEdited({kind, name}: Pick<Edit, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}

const METADATA_KEY = /(?:^|\.)metadata\.(?:labels|annotations)\.(.+)$/s;

export function consequenceOf(field: string, rules: FieldRules): Consequence {
  const [consequence = 'may-replace', ...outers] =
    rules.find(([, ...fields]) => fields.some((outer) => isWithin(field, outer))) ?? [];
  // A row for all labels does not vouch for one that a controller acts on.
  const isSteering = steersController(METADATA_KEY.exec(field)?.[1] ?? '') && !outers.includes(field);
  const isAnothersEntry = consequence === 'elsewhere' && !field.startsWith('metadata');
  return isSteering && !isAnothersEntry ? 'may-replace' : consequence;
}

export function effectsByRules(edit: Edit, rules: FieldRules): Effect[] {
  const sorted = groupBy(edit.differences, (difference) => {
    const consequence = consequenceOf(difference.field, rules);
    if (consequence === 'holds-back') return isLifted(difference) ? consequence : 'nothing';
    return consequence === 'replaces' && difference.isOfForm ? 'may-replace' : consequence;
  });
  const [unknown, lifted] = [sorted.get('may-replace'), sorted.get('holds-back')];
  const resumed = `${describeEdited(edit)} is no longer held back, so whatever has been waiting for that takes effect.`;
  return [
    ...(sorted.get('replaces') ?? []).map((difference) => rollout(edit, difference)),
    ...(unknown ? [notModelled(edit, unknown)] : []),
    ...(lifted ? [unknownEffect(edit, resumed, lifted)] : []),
    ...(sorted.has('nothing') ? [{edit, type: 'nothing'} as const] : []),
  ];
}

/** Whether a pause or a hold ends, or gets another end. */
export function isLifted({from, to}: Difference): boolean {
  const isSet = (value: unknown): boolean => value !== undefined && value !== false && value !== 'false';
  return isSet(from) && to !== true && to !== 'true';
}

/** A Machine that already runs the new version stays, as when an upgrade is taken back. */
export function rollout(edit: Edit, difference: Difference): OfType<'rollout'> {
  const spares = ({version}: Machine): boolean => difference.field.endsWith('.version') && version === difference.to;
  return {edit, type: 'rollout', difference, spares};
}

type Fields = readonly Pick<Difference, 'field' | 'doubt'>[];

export function unknownEffect(edit: Edit, cause: string, changed: Fields = []): OfType<'unknown'> {
  return {edit, type: 'unknown', fields: changed.map(({field}) => field), cause};
}

/** Names the fields and never their values, which may be credentials. */
export function notModelled(edit: Edit, changed: Fields): OfType<'unknown'> {
  const doubt = changed.every((one) => one.doubt) ? changed[0]?.doubt : undefined;
  const where = `in ${listedFields(changed)}.`;
  return unknownEffect(
    edit,
    `${describeEdited(edit)} ${doubt ? `may change ${where} ${doubt}` : `changes ${where}`}`,
    changed,
  );
}

/** For an object that some group is known to depend on. */
export function notCompared(edit: Edit): OfType<'unknown'> {
  return unknownEffect(
    edit,
    `${describeEdited(edit)} is in the manifests, but it is new or was not read, so there is no telling what changes. Give the old manifests with --since or --previous.`,
  );
}

export function note(edit: Edit, ...what: Parameters<typeof finding>): Effect {
  return {edit, type: 'note', finding: finding(...what)};
}

/** For an object of which a group is known to depend on everything but what the rules list. */
export function effectsOfDependency(edit: Edit | undefined, rules: FieldRules = []): Effect[] {
  if (!edit) return [];
  if (edit.after)
    return edit.before ? effectsByRules(edit, [...rules, ['elsewhere', 'metadata']]) : [notCompared(edit)];
  const removal = removalEffect(edit);
  return [removal.type === 'removal' ? unknownEffect(edit, `${capitalised(removal.cause)}.`) : removal];
}

const KEPT_WHEN_REMOVED = {
  'kustomize.toolkit.fluxcd.io/prune': /^disabled$/i,
  'argocd.argoproj.io/sync-options': /(Prune|Delete)=(false|confirm)/,
  'helm.sh/resource-policy': /^keep$/,
};

/** The label or annotation that tells an applier not to delete this object. */
export function pruningGuardOf({labels, annotations}: TemplateMetadata): string | undefined {
  return Object.entries(KEPT_WHEN_REMOVED).find(([key, pattern]) =>
    pattern.test(annotations[key] ?? labels[key] ?? ''),
  )?.[0];
}

/** For an object that the change removes. */
export function removalEffect(edit: Edit): Effect {
  const {keeping, whyRemoved = `the manifests no longer have ${describeEdited(edit)}`} = edit;
  if (keeping?.isSure) return note(edit, 'info', 'not-rolled-out', `${capitalised(whyRemoved)}, but ${keeping.cause}.`);
  return {edit, type: 'removal', cause: keeping ? `${whyRemoved}, but ${keeping.cause}` : whyRemoved, isSure: !keeping};
}

/** Resuming lets through whatever has been waiting. */
export function isPauseChange({field}: Difference): boolean {
  return /^(spec\.|metadata\.annotations\..*\/)paused(Until)?$/.test(field);
}
