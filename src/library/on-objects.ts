/** What the functions share that work on objects which a program has fetched itself. */

import {Forecaster} from '../drain/forecaster.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import {type UserFlags, withCommand} from '../output/suggestions.js';
import {afterJobs, forecastJobs} from '../plan/forecast.js';
import type {PlanList} from '../plan/plan.js';
import {type Found, snapshotOf} from '../read/objects/snapshot-of.js';
import {workloadOf} from '../read/objects/workload-of.js';
import {
  type CommonOptions,
  flagsOfOptions,
  foundIn,
  type KubernetesObject,
  plainData,
  termsOfOptions,
} from './options.js';

export function snapshotFrom(
  found: readonly Found[],
  options: CommonOptions,
  namespace?: string,
  target?: Target,
): Snapshot {
  const {now = Date.now(), ...terms} = termsOfOptions(options);
  const origin = {isLive: false, description: 'the array of objects', namespace, connection: []};
  return snapshotOf(found, {...terms, now, origin}, target);
}

export function drained<List extends PlanList>(list: List, objects: readonly KubernetesObject[]): List {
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

export function printed<Document>(options: CommonOptions, make: (flags: UserFlags) => Document): Document {
  const flags = flagsOfOptions(options);
  try {
    return plainData(make(flags));
  } catch (error) {
    throw withCommand(error, flags);
  }
}
