import {changeJobs} from '../change/forecast.js';
import {planOverDump} from '../change/over-dump.js';
import type {ChangeList} from '../change/types.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import {explain as explainSnapshot} from '../plan/explain.js';
import {type ForecastJob, whatIfJobs, withResults} from '../plan/forecast-jobs.js';
import {toCount, toInstant, toPolicy, toRelease} from '../plan/options.js';
import {parseTarget} from '../plan/targets/parse.js';
import type {Plan, PlanList} from '../plan/types.js';
import {type Found, snapshotOf} from '../snapshot/from-objects.js';
import {unpack} from '../snapshot/unpack.js';
import {workloadOf} from '../snapshot/workload.js';
import {UsageError} from '../util/errors.js';
import type {ParsedVersion} from '../util/version.js';
import type {CommonOptions, DiffOptions, ExplainOptions, KubernetesObject} from './types.js';

/** The package's public interface. Everything that is exported here is a promise to its users. */

export type {ChangeList, ChangePlan} from '../change/types.js';
export type {Plan, PlanList} from '../plan/types.js';
export {UserError as InputError} from '../util/errors.js';
export type {DiffOptions, ExplainOptions} from './types.js';

/** Which Machines a scale-down would delete: what `explain -o json` prints for a dump of these objects. */
export function explain(objects: readonly KubernetesObject[], options: ExplainOptions = {}): PlanList {
  return asPrinted(planned(objects, options).list);
}

/** As `explain`, with a forecast of how the Nodes would drain. `workload` holds the objects of the workload cluster. */
export function forecast(
  objects: readonly KubernetesObject[],
  workload: readonly KubernetesObject[],
  options: ExplainOptions = {},
): PlanList {
  const {snapshot, list} = planned(objects, options);
  return asPrinted({...list, items: withDrains(snapshot, list.items, whatIfJobs, workload)});
}

/** Which Machines the manifests would delete or replace: what `diff --base -o json` prints for a dump of these objects. */
export function diff(
  objects: readonly KubernetesObject[],
  manifests: readonly KubernetesObject[],
  options: DiffOptions = {},
): ChangeList {
  const {previous = [], namespace, serverSideManager, workload} = options;
  const found = foundIn(objects, 'objects');
  const snapshot = snapshotFrom(found, options);
  const list = planOverDump(
    snapshot,
    found.map(({raw}) => raw),
    {
      manifests: foundIn(manifests, 'manifests'),
      previous: foundIn(previous, 'previous manifests'),
      mode: {isServerSide: serverSideManager !== undefined, fieldManager: serverSideManager ?? ''},
      namespace,
    },
  );
  return asPrinted(workload ? {...list, items: withDrains(snapshot, list.items, changeJobs, workload)} : list);
}

function planned(objects: readonly KubernetesObject[], options: ExplainOptions): {snapshot: Snapshot; list: PlanList} {
  const {replicas, policy, namespace} = options;
  const target = options.target === undefined ? undefined : parseTarget([options.target]);
  if (replicas !== undefined && !target)
    throw new UsageError('The option replicas applies to one group.', 'Name it with the option target.');
  const snapshot = snapshotFrom(foundIn(objects, 'objects'), options, namespace, target);
  const list = explainSnapshot(snapshot, {
    target,

    replicas: replicas === undefined ? undefined : toCount(String(replicas), 'The option replicas'),
    policy: policy && toPolicy(policy, 'The option policy'),
  });
  return {snapshot, list};
}

function foundIn(objects: readonly KubernetesObject[], what: string): Found[] {
  const [name, nextStep] = [`the array of ${what}`, 'Pass each object whole, with its apiVersion and kind.'];
  if (!Array.isArray(objects)) throw new UsageError(`The ${what} are not an array.`, nextStep);
  return unpack(objects, {name, nextStep}).map((raw) => ({raw, file: name}));
}

function snapshotFrom(
  found: readonly Found[],
  {now = new Date(), capiVersion, capiCluster}: CommonOptions,
  namespace?: string,
  target?: Target,
): Snapshot {
  // Unlike toISOString, toJSON does not throw for an invalid Date.
  const instant = toInstant(typeof now === 'string' ? now : now.toJSON() || String(now), 'The option now');
  const flags = {'capi-version': capiVersion, 'capi-cluster': capiCluster};
  const origin = {isLive: false, description: 'the array of objects', namespace, flags};
  return snapshotOf(found, {origin, now: instant, releaseFlag: releaseIn({capiVersion}), capiCluster}, target);
}

function releaseIn({capiVersion}: CommonOptions): ParsedVersion | undefined {
  return capiVersion === undefined ? undefined : toRelease(capiVersion, 'The option capiVersion');
}

function withDrains<P extends Plan>(
  snapshot: Snapshot,
  plans: readonly P[],
  jobsFor: (snapshot: Snapshot, plans: readonly P[]) => ForecastJob<P>[],
  objects: readonly KubernetesObject[],
): P[] {
  const source = 'the array of workload objects';
  const world = {snapshot, source, workload: workloadOf(foundIn(objects, 'workload objects'), source).workload};
  return withResults(
    plans,
    jobsFor(snapshot, plans).flatMap(({member, run}) => run(new Forecaster(world, member))),
  );
}

/** Plain data that shares nothing with the caller's objects, and has no key that the JSON lacks. */
function asPrinted<List extends PlanList>(list: List): List {
  return JSON.parse(JSON.stringify(list)) as List;
}
