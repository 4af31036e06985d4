/** A command that the user could run next, as data. `output/suggestions.ts` decides whether to offer it, and writes it out. */
import {join} from 'shlex';
import {groupBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {isOfClusterApi, type ObjectType, resourceName, targetName} from './kinds.js';
import {type ApiObject, MACHINE} from './objects.js';
import type {Origin} from './reading.js';

export const DRY_RUNS = ['none', 'client', 'server'] as const;
export type DryRun = (typeof DRY_RUNS)[number];

export type PluginVerb = 'explain' | 'upcoming' | 'marks' | 'deletions' | 'mark' | 'unmark' | 'remove' | 'replace';
type KubectlVerb = 'describe' | 'annotate' | 'label' | 'patch' | 'scale' | 'delete';
type Subject = Pick<ApiObject, 'type' | 'namespace' | 'name'>;

export interface Suggestion {
  readonly verb: PluginVerb | KubectlVerb;
  readonly objects: readonly Subject[];
  /** Undefined for all namespaces. */
  readonly namespace: string | undefined;
  /** The user's own words for the objects, which then stand in their place. */
  readonly typed?: readonly string[] | undefined;
  /** What follows the objects in one of kubectl's commands. */
  readonly words?: readonly string[];
  readonly replicas?: number | undefined;
  /** These are set, whatever the user's are. */
  readonly flags?: {readonly drain?: true; readonly 'no-surge'?: true};
  /** The user's limits, and what they allowed, were meant for other Machines. */
  readonly dropsTerms?: boolean;
  /**
   * `scales`: it sets the count that a plan was made for.
   * `carries-on`: it finishes what the user has agreed to, so it keeps --yes. `given`: it repeats or undoes that.
   */
  readonly role?: 'scales' | 'carries-on' | 'given';
  /** What its finding adds if it is offered, and if it is not. */
  readonly ifOffered?: string;
  readonly otherwise?: string;
  /** It runs only if this one succeeds. */
  readonly next?: Suggestion | undefined;
}

export function suggest(verb: Suggestion['verb'], objects: readonly Subject[], more?: Partial<Suggestion>): Suggestion {
  return {verb, objects, namespace: objects[0]?.namespace, ...more};
}

export function inSequence(suggestions: readonly Suggestion[]): Suggestion | undefined {
  return suggestions.reduceRight<Suggestion | undefined>((next, one) => ({...one, next}), undefined);
}

/** One command for each namespace that the Machines are in. */
export function suggestInEach(verb: 'mark' | 'unmark', machines: readonly Subject[]): Suggestion | undefined {
  return inSequence([...groupBy(machines, ({namespace}) => namespace).values()].map((those) => suggest(verb, those)));
}

export function suggestKeyRemoval(
  objects: readonly Subject[],
  place: 'annotations' | 'labels',
  key: string,
): Suggestion {
  // A key from a file could pass for a flag. No real key starts with a dash.
  return suggest(place === 'labels' ? 'label' : 'annotate', objects, {words: [`${key.replace(/^-+/, '')}-`]});
}

export function suggestPatch(object: Subject, type: 'merge' | 'json', patch: unknown): Suggestion {
  return suggest('patch', [object], {words: [`--type=${type}`, '-p', JSON.stringify(patch)]});
}

/** An error whose next step ends in a command. */
export class SuggestingError extends UserError {
  constructor(
    message: string,
    nextStep: string,
    readonly suggestion: Suggestion,
  ) {
    super(message, nextStep);
  }
}

/** With their kind, so that a name can be taken neither for a flag nor for another Machine's Node. */
export function argumentFor(object: Pick<Subject, 'type' | 'name'>): string {
  const {type, name} = object;
  if (type === MACHINE) return `machine/${name}`;
  return isOfClusterApi(type) || !type.short
    ? targetName(object)
    : `${type.kind.toLowerCase()}.${type.apiGroup}/${name}`;
}

/** Every word is quoted as needed, so that text from a cluster cannot run. */
export function commandLine(words: readonly string[]): string {
  return join([...words]);
}

export function scopeWords(namespace: string | undefined): string[] {
  return namespace === undefined ? ['-A'] : ['-n', namespace];
}

/** `kubectl get` for whole kinds. It only reads, so a message may hold it as text. */
export function getCommand(
  types: readonly Pick<ObjectType, 'plural' | 'apiGroup'>[],
  {namespace, connection}: Pick<Origin, 'namespace' | 'connection'>,
  options: readonly string[] = ['-o', 'yaml', '--show-managed-fields'],
): string {
  return commandLine([
    'kubectl',
    'get',
    types.map(resourceName).join(),
    ...scopeWords(namespace),
    ...options,
    ...connection,
  ]);
}
