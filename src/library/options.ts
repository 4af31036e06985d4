import type {Terms} from '../model/reading.js';
import type {UserFlags} from '../output/suggestions.js';
import type {ExplainRequest} from '../plan/explain.js';
import {parsePolicy, toCount, toInstant, toRelease} from '../plan/options.js';
import {parseTarget} from '../plan/targets/parse.js';
import type {UpcomingRequest} from '../plan/upcoming-list.js';
import type {Found} from '../read/objects/snapshot-of.js';
import {unpack} from '../read/objects/unpack.js';
import {UsageError} from '../util/errors.js';

/** A Kubernetes object or List, as the API server returns it. */
export type KubernetesObject = object;

export interface CommonOptions {
  /** Apply the rules of this Cluster API release, such as `v1.10.2`, instead of detecting it. */
  readonly capiVersion?: string | undefined;
  /** Look only at this Cluster. */
  readonly capiCluster?: string | undefined;
  /** Measure ages at this time, which is a Date or an RFC 3339 string. The default is the present. */
  readonly now?: Date | string | undefined;
}

export interface ExplainOptions extends CommonOptions {
  /** A group or Machine as on the command line, such as `md/web` or `node/ip-10-0-1-17`. Without one, every group is planned. */
  readonly target?: string | undefined;
  /** The count to scale the target to. */
  readonly replicas?: number | undefined;
  /** Plan as if the workers had this delete policy. */
  readonly policy?: 'Random' | 'Newest' | 'Oldest' | undefined;
  /** Look only in this namespace. */
  readonly namespace?: string | undefined;
}

export interface DiffOptions extends CommonOptions {
  /** The manifests before the change. What only they have counts as deleted. */
  readonly previous?: readonly KubernetesObject[] | undefined;
  /** The namespace of manifests that name none. */
  readonly namespace?: string | undefined;
  /** Without `previous`: the manifests are all that their applier has, so what it holds and they lack may be deleted. */
  readonly prune?: boolean | undefined;
  /** Merge as a server-side apply by this field manager would. Without it, the applier is read from each object. */
  readonly serverSideManager?: string | undefined;
  /** The objects of the workload cluster. With them, the plans have a drain forecast. */
  readonly workload?: readonly KubernetesObject[] | undefined;
}

export function explainRequestOf({target: word, replicas, policy}: ExplainOptions): ExplainRequest {
  const target = word === undefined ? undefined : parseTarget([word]);
  if (replicas !== undefined && !target)
    throw new UsageError('The option replicas applies to one group.', 'Name it with the option target.');
  return {
    target,
    replicas: replicas === undefined ? undefined : toCount(String(replicas), 'The option replicas'),
    policy: policy && parsePolicy(policy, 'The option policy'),
  };
}

export function termsOfOptions({now, capiVersion, capiCluster}: CommonOptions): Partial<Omit<Terms, 'origin'>> {
  // Unlike toISOString, toJSON does not throw for an invalid Date.
  const time = typeof now === 'object' ? now.toJSON() || String(now) : now;
  return {
    now: time === undefined ? undefined : toInstant(time, 'The option now'),
    releaseFlag: capiVersion === undefined ? undefined : toRelease(capiVersion, 'The option capiVersion'),
    capiCluster,
  };
}

export function flagsOfOptions({capiVersion, capiCluster}: CommonOptions): UserFlags {
  return {'capi-version': capiVersion, 'capi-cluster': capiCluster};
}

export function foundIn(objects: readonly KubernetesObject[], what: string): Found[] {
  const [name, nextStep] = [`the array of ${what}`, 'Pass each object whole, with its apiVersion and kind.'];
  if (!Array.isArray(objects)) throw new UsageError(`The ${what} are not an array.`, nextStep);
  return unpack(objects, {name, nextStep}).map((raw) => ({raw, file: name}));
}

/** It shares nothing with the caller's objects, and has no key that the JSON lacks. */
export function plainData<Document>(document: Document): Document {
  return JSON.parse(JSON.stringify(document)) as Document;
}

export interface UpcomingOptions extends CommonOptions, Pick<ExplainOptions, 'target' | 'namespace'> {
  /** Leave out the Machines that are due later than this many seconds from now. */
  readonly withinSeconds?: number | undefined;
}

export function upcomingRequestOf({target, withinSeconds}: UpcomingOptions): UpcomingRequest {
  const within =
    withinSeconds === undefined ? undefined : toCount(String(withinSeconds), 'The option withinSeconds') * 1000;
  return {target: explainRequestOf({target}).target, within};
}
