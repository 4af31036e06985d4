/** The one answer to "May we offer this command?", and the only place where one is written out with the user's flags. */

import {type Finding, type FindingCode, needsAttention} from '../model/findings.js';
import {NODE, qualifiedName} from '../model/kinds.js';
import {isDeleting, type Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {
  argumentFor,
  commandLine,
  type DryRun,
  type PluginVerb,
  scopeWords,
  suggest,
  SuggestingError,
  type Suggestion,
} from '../model/suggestions.js';
import {suggestScaling} from '../owners/ownership.js';
import {breaksCluster} from '../plan/findings/count.js';
import type {Plan} from '../plan/plan.js';
import {UserError} from '../util/errors.js';
import {allowableFor} from '../write/guards.js';
import {planRemove} from '../write/remove/plan.js';
import {planReplace} from '../write/replace/plan.js';
import type {ReplacementRequest} from '../write/replace/replacement.js';
import {resumeStateOfNamed} from '../write/replace/resume.js';
import type {Waiting, WritePlan} from '../write/write-plan.js';

/** The flags of this run that a suggested command has to keep, under their own names. */
export interface UserFlags {
  /** Whole words that reach the same cluster as the same user. Never a credential. */
  readonly connection?: readonly string[] | undefined;
  readonly filename?: readonly string[] | undefined;
  readonly recursive?: boolean | undefined;
  readonly now?: string | undefined;
  readonly 'capi-version'?: string | undefined;
  readonly 'capi-cluster'?: string | undefined;
  readonly 'dry-run'?: Exclude<DryRun, 'none'> | undefined;
  readonly reason?: string | undefined;
  readonly allow?: readonly FindingCode[] | undefined;
  readonly 'no-scale'?: boolean | undefined;
  readonly 'no-surge'?: boolean | undefined;
  readonly batch?: number | undefined;
  readonly 'max-deletions'?: number | undefined;
  readonly wait?: string | undefined;
  readonly timeout?: string | undefined;
  readonly drain?: boolean | undefined;
  readonly 'drain-check'?: string | undefined;
  readonly 'workload-context'?: string | undefined;
  readonly 'workload-kubeconfig'?: string | undefined;
  readonly 'workload-file'?: readonly string[] | undefined;
  readonly yes?: boolean | undefined;
}

/** Plans a suggested write, as it would be if pasted. */
type Trial = (snapshot: Snapshot, machines: readonly Machine[], suggestion: Suggestion, flags: UserFlags) => WritePlan;

/** What a suggestion was made about: a Plan, a refusal, or the objects alone. */
export type Occasion = Plan | {readonly snapshot: Snapshot; readonly tryReplace?: Trial};

const tryRemove: Trial = (snapshot, machines, {replicas}, flags) =>
  planRemove(snapshot, machines, {...termsAsPasted(flags), replicas, noScale: flags['no-scale'] ?? false});

/** Only a refusal ever points to `replace`. Keeping that apart keeps its planning out of the library for browsers. */
export function refusedOn(snapshot: Snapshot): Occasion {
  const tryReplace: Trial = (seen, machines, _, flags) =>
    planReplace(seen, resumeStateOfNamed(seen, machines), {
      ...termsAsPasted(flags),
      noSurge: flags['no-surge'] ?? false,
    });
  return {snapshot, tryReplace};
}

function termsAsPasted({
  allow = [],
  batch,
  'max-deletions': maxDeletions,
}: UserFlags): Omit<ReplacementRequest, 'noSurge'> & Waiting {
  return {allow, batch, maxDeletions, wait: 'gone', timeout: undefined};
}

/** The command to paste, quoted for a POSIX shell. Null if it must not be offered. */
export function offer(suggestion: Suggestion | undefined, occasion: Occasion, flags: UserFlags): string | null {
  return suggestion && mayOffer(suggestion, occasion, flags) ? commandFor(suggestion, flags) : null;
}

/** The command that sets the Plan's count where it is owned. */
export function scaleCommand(plan: Plan, flags: UserFlags): string | null {
  return offer(suggestScaling(plan.ownership, plan.replicas.desired), plan, flags);
}

/** The command that removes exactly the Machine that was asked about, or those that the plugin chose. */
export function removeCommand(plan: Plan, flags: UserFlags): string | null {
  const {subject, focus, machines, replicas} = plan;
  if (subject !== 'machines') return null;
  if (focus) {
    const typed = focus.target.type === NODE ? [`node/${focus.target.name}`] : undefined;
    return isDeleting(focus.machine) ? null : offer(suggest('remove', [focus.machine], {typed}), plan, flags);
  }
  const chosen = machines.flatMap(({machine, chosenFor}) => (chosenFor ? machine : []));
  return chosen.length > 0 ? offer(suggest('remove', chosen, {replicas: replicas.desired}), plan, flags) : null;
}

/** An error's next step, with its command if it has one. */
export function nextStepOf(error: UserError, flags: UserFlags): string {
  return error instanceof SuggestingError
    ? `${error.nextStep.replace(/\.$/, '')}: ${commandFor(error.suggestion, flags)}`
    : error.nextStep;
}

function mayOffer(suggestion: Suggestion, occasion: Occasion, flags: UserFlags): boolean {
  const {role, verb} = suggestion;
  if (role === 'scales') return 'group' in occasion && invitesScaling(occasion);
  if (role !== undefined || (verb !== 'remove' && verb !== 'replace')) return true;
  const trial = verb === 'remove' ? tryRemove : 'tryReplace' in occasion && occasion.tryReplace;
  return Boolean(trial && passesGuards(trial, suggestion, occasion.snapshot.asRead, flagsFor(suggestion, flags)));
}

/** A bare count deletes with no guard, so nobody is invited to set it on a plan that is open, or that has something wrong with it. */
function invitesScaling({subject, isPolicyWhatIf, certainty, findings}: Plan): boolean {
  // These two state the price of any scale-down of the group, and leave the plan as it is.
  const isPrice = (code: FindingCode): boolean => code === 'quorum' || code === 'not-drained';
  const isFine = (one: Finding): boolean => !breaksCluster(one) && (!needsAttention(one) || isPrice(one.code));
  return subject === 'count' && !isPolicyWhatIf && certainty === 'exact' && findings.every(isFine);
}

/** A write of the plugin's own is offered only if it would not be refused. */
function passesGuards(trial: Trial, suggestion: Suggestion, snapshot: Snapshot, flags: UserFlags): boolean {
  const {objects} = suggestion;
  const machines = objects.flatMap(({type, namespace, name}) => snapshot.get(type, namespace, name) ?? []) as Machine[];
  try {
    return machines.length === objects.length && trial(snapshot, machines, suggestion, flags).refusals.length === 0;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

const WORKLOAD = ['workload-context', 'workload-kubeconfig', 'workload-file'] as const;
const READING = ['filename', 'recursive', 'now', 'capi-version'] as const;
const PACE = ['wait', 'timeout', 'drain-check', 'batch', 'max-deletions', ...WORKLOAD] as const;

/** The flags of this run that each of the plugin's commands takes over. */
const KEPT_FLAGS: Readonly<Record<PluginVerb, readonly (keyof UserFlags)[]>> = {
  explain: [...READING, 'drain', ...WORKLOAD],
  marks: READING,
  deletions: [...READING, 'drain', ...WORKLOAD],
  upcoming: [...READING, ...WORKLOAD],
  mark: ['reason', 'capi-version', 'dry-run'],
  unmark: ['capi-version', 'dry-run'],
  remove: ['reason', 'capi-version', 'dry-run', 'allow', 'no-scale', ...PACE],
  replace: ['reason', 'capi-version', 'dry-run', 'allow', 'no-surge', ...PACE],
};

function flagsFor({verb, flags: own, dropsTerms}: Suggestion, given: UserFlags): UserFlags {
  const flags = {...given, ...own, ...(dropsTerms ? {allow: [], batch: undefined, 'max-deletions': undefined} : {})};
  if (verb !== 'remove' && verb !== 'replace') return flags;
  // Whoever has forbidden a write of the count has forbidden a surge.
  const noSurge = flags['no-surge'] || flags['no-scale'];
  return {...flags, 'no-surge': noSurge, allow: flags.allow?.filter((code) => allowableFor(verb).includes(code))};
}

function commandFor(suggestion: Suggestion, given: UserFlags): string {
  const {verb, objects, typed, words = [], replicas, namespace, role, next} = suggestion;
  const flags = flagsFor(suggestion, given);
  const own = Object.hasOwn(KEPT_FLAGS, verb)
    ? [
        'capi-scaledown',
        verb,
        ...(typed ?? objects.map(argumentFor)),
        ...(replicas === undefined ? [] : ['--replicas', `${replicas}`]),
        // Any other command asks for consent anew, whatever this run was told.
        ...flagWords(flags, [
          ...KEPT_FLAGS[verb as PluginVerb],
          'capi-cluster',
          ...(role === 'carries-on' ? (['yes'] as const) : []),
        ]),
      ]
    : [verb, ...objects.map(qualifiedName), ...words, ...flagWords(flags, verb === 'describe' ? [] : ['dry-run'])];
  const command = commandLine(['kubectl', ...own, ...scopeWords(namespace), ...(flags.connection ?? [])]);
  return next ? `${command} && ${commandFor(next, given)}` : command;
}

function flagWords(flags: UserFlags, names: readonly (keyof UserFlags)[]): string[] {
  return names.flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => {
      if (typeof value === 'boolean') return value ? [`--${name}`] : [];
      return name === 'filename' ? ['-f', `${value}`] : [`--${name}=${value}`];
    }),
  );
}

/** For whoever shows the error next, and does not know the user's flags. */
export function withCommand<Thrown>(error: Thrown, flags: UserFlags): Thrown | UserError {
  return error instanceof SuggestingError ? new UserError(error.message, nextStepOf(error, flags)) : error;
}
