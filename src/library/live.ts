/** The package's interface for Node.js, which reads a live cluster. Everything that is exported here is a promise to its users. */
import type {KubeConfig} from '@kubernetes/client-node';
import {planOverCluster} from '../diff/over-cluster.js';
import {Client} from '../kube/client.js';
import {type Connection, connectionOf} from '../kube/connect/connection.js';
import type {DrainFeed} from '../model/drain-world.js';
import {type ChangeListDocument, changeListDocument} from '../output/documents/changes.js';
import {
  type DeletionListDocument,
  deletionListDocument,
  type MarkListDocument,
  markListDocument,
} from '../output/documents/listings.js';
import {type PlanListDocument, planListDocument} from '../output/documents/plans.js';
import {type UpcomingListDocument, upcomingListDocument} from '../output/documents/upcoming.js';
import {type UserFlags, withCommand} from '../output/suggestions.js';
import {diagnoseDeletions, findDeletions} from '../plan/deletion-list.js';
import {planGroups} from '../plan/explain.js';
import {findMarks} from '../plan/mark-list.js';
import {findUpcoming} from '../plan/upcoming-list.js';
import {ClusterReader} from '../read/cluster/cluster-reader.js';
import {readDeletionEvidence} from '../read/cluster/deletions.js';
import {forecastersFor, runForecasts} from '../read/forecasts.js';
import {withNodes} from '../read/nodes.js';
import {liveFeed} from '../read/workload/feed.js';
import {changeInputOf} from './change-input.js';
import {
  type CommonOptions,
  type DiffOptions,
  type ExplainOptions,
  explainRequestOf,
  flagsOfOptions,
  type KubernetesObject,
  plainData,
  termsOfOptions,
  type UpcomingOptions,
  upcomingRequestOf,
} from './options.js';

export type {DeletionListDocument as DeletionList, MarkListDocument as MarkList} from '../output/documents/listings.js';
export type {ChangeListDocument as ChangeList, ChangePlanDocument as ChangePlan} from '../output/documents/changes.js';
export type {PlanDocument as Plan, PlanListDocument as PlanList} from '../output/documents/plans.js';
export type {UpcomingListDocument as UpcomingList} from '../output/documents/upcoming.js';
export {UserError as InputError} from '../util/errors.js';

export interface LiveOptions extends CommonOptions {
  /** The default is the namespace of the current context. */
  readonly namespace?: string | undefined;
  /** Sees each warning that the server sends. */
  readonly onWarning?: ((text: string) => void) | undefined;
}

export interface ScopeOptions extends Pick<ExplainOptions, 'target'> {
  readonly allNamespaces?: boolean | undefined;
}

export interface DrainOptions {
  /** Forecast how the Nodes drain. True reaches each workload cluster through its kubeconfig Secret. */
  readonly drain?: boolean | KubeConfig | undefined;
}

/** Which Machines a scale-down would delete: what `explain -o json` prints. */
export function explain(
  config: KubeConfig,
  options: LiveOptions & ScopeOptions & DrainOptions & ExplainOptions = {},
): Promise<PlanListDocument> {
  return connected(config, options, async ({reader, feed, flags}) => {
    const request = explainRequestOf(options);
    const snapshot = await reader.readTarget(request.target, options.allNamespaces);
    return planListDocument(await runForecasts(feed, planGroups(snapshot, request)), flags);
  });
}

/** Which Machines the manifests would delete or replace, by the server's dry run: what `diff -o json` prints. */
export function diff(
  config: KubeConfig,
  manifests: readonly KubernetesObject[],
  options: LiveOptions & DrainOptions & Omit<DiffOptions, 'workload'> = {},
): Promise<ChangeListDocument> {
  return connected(config, options, async ({reader, feed, flags}) =>
    changeListDocument(
      await runForecasts(feed, await planOverCluster(reader, changeInputOf(manifests, options))),
      flags,
    ),
  );
}

/** Every mark and look-alike: what `marks -o json` prints. */
export function marks(config: KubeConfig, options: LiveOptions & ScopeOptions = {}): Promise<MarkListDocument> {
  return connected(config, options, async ({reader, flags}) => {
    const {target} = explainRequestOf(options);
    const snapshot = await reader.readTarget(target, options.allNamespaces);
    return markListDocument(snapshot, findMarks(snapshot, {target}).marks, flags);
  });
}

/** The Machines that are being deleted, and what holds each: what `deletions -o json` prints. */
export function deletions(
  config: KubeConfig,
  options: LiveOptions & ScopeOptions & DrainOptions = {},
): Promise<DeletionListDocument> {
  return connected(config, options, async ({reader, feed, flags}) => {
    const {target} = explainRequestOf(options);
    const {snapshot} = await readDeletionEvidence(reader, await reader.readTarget(target, options.allNamespaces), {
      target,
    });
    const {deleting} = findDeletions(snapshot, {target});
    const found = diagnoseDeletions(snapshot, deleting, feed && (await forecastersFor(feed, snapshot, deleting)));
    return deletionListDocument(snapshot, {target}, found, flags);
  });
}

/** The Machines that will go if nobody does anything: what `upcoming -o json` prints. `nodes` is given as `drain` is elsewhere. */
export function upcoming(
  config: KubeConfig,
  options: LiveOptions & ScopeOptions & UpcomingOptions & {readonly nodes?: DrainOptions['drain']} = {},
): Promise<UpcomingListDocument> {
  const work = async ({reader, feed, flags}: Opened): Promise<UpcomingListDocument> => {
    const request = upcomingRequestOf(options);
    const snapshot = await reader.withSurroundings(await reader.readTarget(request.target, options.allNamespaces));
    return upcomingListDocument(findUpcoming(await withNodes(feed, snapshot), request), flags);
  };
  return connected(config, {...options, drain: options.nodes}, work, true);
}

interface Opened {
  readonly reader: ClusterReader;
  readonly feed: DrainFeed | undefined;
  readonly flags: UserFlags;
}

/** No connection outlives the call. */
async function connected<Document>(
  config: KubeConfig,
  options: LiveOptions & DrainOptions,
  work: (opened: Opened) => Promise<Document>,
  onlyNodes = false,
): Promise<Document> {
  const {namespace, drain, onWarning} = options;
  const [terms, connection] = [termsOfOptions(options), connectionOf(config, namespace)];
  const workload = typeof drain === 'object' ? connectionOf(drain, undefined) : undefined;
  const flags = {...flagsOfOptions(options), connection: connection.repeatableFlags, drain: Boolean(drain)};
  const clients: Client[] = [];
  const open = (to: Connection): Client => {
    const terminal = {canPrompt: false, canPrint: false};
    const client = new Client(to, {env: process.env, userAgent: 'kubectl-capi-scaledown/library', terminal, onWarning});
    clients.push(client);
    return client;
  };
  try {
    const reader = new ClusterReader(open(connection), {...terms, toleratesFailingLists: true});
    return plainData(
      await work({reader, flags, feed: drain ? liveFeed({reader, connection: workload, open, onlyNodes}) : undefined}),
    );
  } catch (error) {
    throw withCommand(error, flags);
  } finally {
    for (const client of clients) client.close();
  }
}
