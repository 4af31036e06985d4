/** The entry point for programs that do without `diff`. Everything that is exported here is a promise to its users. */

import {type PlanListDocument, planListDocument} from '../output/documents/plans.js';
import {planGroups} from '../plan/explain.js';
import type {PlanList} from '../plan/plan.js';
import {drained, printed, snapshotFrom} from './on-objects.js';
import {type ExplainOptions, explainRequestOf, foundIn, type KubernetesObject} from './options.js';

export type {PlanDocument as Plan, PlanListDocument as PlanList} from '../output/documents/plans.js';
export {UserError as InputError} from '../util/errors.js';
export type {UpcomingListDocument as UpcomingList} from '../output/documents/upcoming.js';
export type {ExplainOptions, UpcomingOptions} from './options.js';
export {upcoming} from './upcoming.js';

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

function planned(objects: readonly KubernetesObject[], options: ExplainOptions): PlanList {
  const request = explainRequestOf(options);
  return planGroups(snapshotFrom(foundIn(objects, 'objects'), options, options.namespace, request.target), request);
}
