/** The package's main entry point. Everything that is exported here is a promise to its users. */

export {type ChangeList, type ChangePlan, diff, diffManifests, type DiffOptions} from './diff.js';
export {
  explain,
  type ExplainOptions,
  forecast,
  InputError,
  type Plan,
  type PlanList,
  upcoming,
  type UpcomingList,
  type UpcomingOptions,
} from './explain.js';
