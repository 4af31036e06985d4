/** What API versions and the objects themselves say about the release, when nothing names it. */
import {ANNOTATION} from '../../../model/keys.js';
import type {ApiVersion} from '../../../model/kinds.js';
import {hasAnnotation, type Machine} from '../../../model/objects.js';
import type {Controller, ServedApi, Snapshot} from '../../../model/snapshot.js';
import {releases, type VersionRange} from '../../../util/version.js';

const FUTURE = 'v1.999';

const API_LIFETIMES: Readonly<Record<ApiVersion, {readonly newestIn: VersionRange; readonly servedIn: VersionRange}>> =
  {
    v1alpha3: {newestIn: releases('v0.3'), servedIn: releases('v0.3', 'v1.4')},
    v1alpha4: {newestIn: releases('v0.4'), servedIn: releases('v0.4', 'v1.5')},
    v1beta1: {newestIn: releases('v1.0', 'v1.10'), servedIn: releases('v1.0', FUTURE)},
    v1beta2: {newestIn: releases('v1.11', FUTURE), servedIn: releases('v1.11', FUTURE)},
  };

/** The newest version served is the controller's own, so a release outside this range cannot be running. */
export function firmBound({served}: ServedApi): VersionRange | undefined {
  const newest = served.at(-1);
  return newest && API_LIFETIMES[newest].newestIn;
}

type Hint<Evidence> = readonly [holds: (evidence: Evidence) => boolean | undefined, range: VersionRange];

const servesOnly = ({served}: ServedApi, ...versions: ApiVersion[]): boolean => served.join() === versions.join();

/** Weaker: a distribution may trim its CRDs. */
const API_HINTS: readonly Hint<ServedApi>[] = [
  [(api) => servesOnly(api, 'v1alpha3', 'v1alpha4', 'v1beta1'), releases('v1.0', 'v1.4')],
  [(api) => servesOnly(api, 'v1alpha4', 'v1beta1'), releases('v1.5')],
  [(api) => servesOnly(api, 'v1beta1'), releases('v1.6', 'v1.10')],
  [(api) => servesOnly(api, 'v1beta1') && api.hasDrainRules === false, releases('v1.6', 'v1.8')],
  [(api) => api.hasDrainRules, releases('v1.9', FUTURE)],
  [(api) => api.deprecated?.includes('v1alpha3'), releases('v1.4.3', 'v1.4')],
  [(api) => api.unserved?.includes('v1alpha4'), releases('v1.6', 'v1.12')],
  [(api) => servesOnly(api, 'v1beta1') && api.unserved?.includes('v1alpha3'), releases('v1.6.2', 'v1.10')],
];

function holding<Evidence>(hints: readonly Hint<Evidence>[], evidence: Evidence): VersionRange[] {
  return hints.filter(([holds]) => holds(evidence)).map(([, range]) => range);
}

export function apiHints(api: ServedApi): VersionRange[] {
  return holding(API_HINTS, api);
}

const hasNewStyle = ({conditions}: Machine): boolean => conditions.newStyle.length > 0;

/** Strongest first. */
export function objectHints({objects}: Snapshot, controller: Controller): VersionRange[] {
  const machines = objects.filter((object) => object.kind === 'Machine');
  const apiVersions = new Set(machines.map(({apiVersion}) => apiVersion));
  const storedVersions = new Set(machines.flatMap(({convertedFrom}) => convertedFrom ?? []));
  const hints: Hint<Machine[]>[] = [
    [(all) => all.some(hasNewStyle), releases('v1.9', FUTURE)],
    // From v1.11 the controller decides on new-style conditions, so it would have written some.
    [
      (all) => !all.some(hasNewStyle) && all.some((one) => one.conditions.oldStyle.length > 0),
      releases('v0.3', 'v1.10'),
    ],
    [
      (all) =>
        controller === 'controlPlane' && all.some((one) => hasAnnotation(one, ANNOTATION.controlPlaneCleanupHook)),
      releases('v1.8.2', FUTURE),
    ],
  ];
  return [
    ...[...apiVersions].map((version) => API_LIFETIMES[version].servedIn),
    ...[...storedVersions].map((version) => API_LIFETIMES[version].newestIn),
    ...holding(hints, machines),
  ];
}

export const ANY_RELEASE: VersionRange = releases('v0.3', FUTURE);
