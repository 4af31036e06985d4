/** The package's public interface. Everything that is exported here is a promise to its users. */

import {planOverDump} from '../diff/over-dump.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import {
  type ChangeListDocument,
  changeListDocument,
  type PlanListDocument,
  planListDocument,
} from '../output/documents/plans.js';
import {type UserFlags, withCommand} from '../output/suggestions.js';
import {planGroups} from '../plan/explain.js';
import {afterJobs, forecastJobs} from '../plan/forecast.js';
import type {PlanList} from '../plan/plan.js';
import {type Found, snapshotOf} from '../read/objects/snapshot-of.js';
import {workloadOf} from '../read/objects/workload-of.js';
import {
  changeInputOf,
  type CommonOptions,
  type DiffOptions,
  type ExplainOptions,
  explainRequestOf,
  flagsOfOptions,
  foundIn,
  type KubernetesObject,
  plainData,
  termsOfOptions,
} from './options.js';

export type {
  ChangeListDocument as ChangeList,
  ChangePlanDocument as ChangePlan,
  PlanDocument as Plan,
  PlanListDocument as PlanList,
} from '../output/documents/plans.js';
export {UserError as InputError} from '../util/errors.js';
export type {DiffOptions, ExplainOptions} from './options.js';

/** Which Machines a scale-down would delete: what `explain -o json` prints for a dump of these objects. */
export function explain(objects: readonly KubernetesObject[], options: ExplainOptions = {}): PlanListDocument {
  return printed(options, (flags) => planListDocument(planned(objects, options), flags));
}

/** As `explain`, with a forecast of how the Nodes would drain. `workload` holds the objects of the workload cluster. */
export function forecast(
  objects: readonly KubernetesObject[],
  workload: readonly KubernetesObject[],
  options: ExplainOptions = {},
): PlanListDocument {
  return printed(options, (flags) => planListDocument(drained(planned(objects, options), workload), flags));
}

/** Which Machines the manifests would delete or replace: what `diff --base -o json` prints for a dump of these objects. */
export function diff(
  objects: readonly KubernetesObject[],
  manifests: readonly KubernetesObject[],
  options: DiffOptions = {},
): ChangeListDocument {
  return printed(options, (flags) => {
    const found = foundIn(objects, 'objects');
    const list = planOverDump(
      snapshotFrom(found, options),
      found.map(({raw}) => raw),
      changeInputOf(manifests, options),
    );
    return changeListDocument(options.workload ? drained(list, options.workload) : list, flags);
  });
}

function planned(objects: readonly KubernetesObject[], options: ExplainOptions): PlanList {
  const request = explainRequestOf(options);
  return planGroups(snapshotFrom(foundIn(objects, 'objects'), options, options.namespace, request.target), request);
}

function snapshotFrom(found: readonly Found[], options: CommonOptions, namespace?: string, target?: Target): Snapshot {
  const {now = Date.now(), ...terms} = termsOfOptions(options);
  const origin = {isLive: false, description: 'the array of objects', namespace, connection: []};
  return snapshotOf(found, {...terms, now, origin}, target);
}

function drained<List extends PlanList>(list: List, objects: readonly KubernetesObject[]): List {
  const source = 'the array of workload objects';
  const world = {
    snapshot: list.snapshot,
    source,
    workload: workloadOf(foundIn(objects, 'workload objects'), source).workload,
  };
  return afterJobs(
    list,
    forecastJobs(list.plans).flatMap(({member, run}) => run(new Forecaster(world, member))),
  );
}

function printed<Document>(options: CommonOptions, make: (flags: UserFlags) => Document): Document {
  const flags = flagsOfOptions(options);
  try {
    return plainData(make(flags));
  } catch (error) {
    throw withCommand(error, flags);
  }
}
