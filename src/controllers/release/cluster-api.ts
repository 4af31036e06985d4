/** Cluster API's own releases, and the traces that tell them apart when nothing names one. */
import {ANNOTATION, HOSTED_DEPLOYMENT} from '../../model/keys.js';
import {CORE_GROUP} from '../../model/kinds.js';
import {type Machine, MACHINE} from '../../model/objects.js';
import type {ServedApi} from '../../model/reading.js';
import type {Snapshot} from '../../model/snapshot.js';
import {releases, type VersionRange} from '../../util/version.js';
import {lastPatchesIn, type Provider} from './provider.js';

export const FUTURE = 'v1.999';

/** A new release is added here. */
export const LAST_PATCHES = lastPatchesIn(`
  v0.3.25 v0.4.8 v1.0.5 v1.1.6 v1.2.12 v1.3.10 v1.4.9 v1.5.8 v1.6.8 v1.7.9
  v1.8.12 v1.9.11 v1.10.10 v1.11.11 v1.12.11 v1.13.5 v1.14.0`);

export const KNOWN_RELEASES: VersionRange = {from: releases('v0.3.0').from, to: Math.max(...LAST_PATCHES)};

const API_LIFETIMES: Provider['apiLifetimes'] = {
  v1alpha3: {newestIn: releases('v0.3'), servedIn: releases('v0.3', 'v1.4')},
  v1alpha4: {newestIn: releases('v0.4'), servedIn: releases('v0.4', 'v1.5')},
  v1beta1: {newestIn: releases('v1.0', 'v1.10'), servedIn: releases('v1.0', FUTURE)},
  v1beta2: {newestIn: releases('v1.11', FUTURE), servedIn: releases('v1.11', FUTURE)},
};

type Hint<Evidence> = readonly [holds: (evidence: Evidence) => boolean | undefined, range: VersionRange];

const servesOnly = ({served}: ServedApi, ...versions: string[]): boolean => served.join() === versions.join();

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

const hasNewStyle = ({conditions}: Machine): boolean => conditions.newStyle.length > 0;

const MACHINE_HINTS: readonly Hint<readonly Machine[]>[] = [
  [(all) => all.some(hasNewStyle), releases('v1.9', FUTURE)],
  // From v1.11 the controller decides on new-style conditions, so it would have written some.
  [(all) => !all.some(hasNewStyle) && all.some((one) => one.conditions.oldStyle.length > 0), releases('v0.3', 'v1.10')],
];

/** `own` is what only one of Cluster API's programs leaves behind. */
export function clusterApiHints(
  snapshot: Snapshot,
  apis: readonly ServedApi[],
  own: readonly VersionRange[] = [],
): VersionRange[] {
  const machines = snapshot.all(MACHINE);
  const ofCluster = snapshot.objects.filter(({type}) => type.apiGroup === CORE_GROUP);
  const apiVersions = new Set([...machines, ...ofCluster].map(({apiVersion}) => apiVersion));
  const storedVersions = new Set(machines.flatMap(({convertedFrom}) => convertedFrom ?? []));
  return [
    ...[...apiVersions].flatMap((version) => API_LIFETIMES[version]?.servedIn ?? []),
    ...[...storedVersions].flatMap((version) => API_LIFETIMES[version]?.newestIn ?? []),
    ...holding(MACHINE_HINTS, machines),
    ...own,
    ...apis.flatMap((api) => holding(API_HINTS, api)),
  ];
}

export const CORE_PROVIDER: Provider = {
  label: 'cluster-api',
  image: 'cluster-api-controller',
  deployment: {
    name: 'capi-controller-manager',
    namespaces: ['capi-system', 'cattle-capi-system', 'cattle-provisioning-capi-system'],
  },
  // HyperShift's clusters share their CRDs, which therefore say nothing. Its releases from before v1.2 are long out of support.
  hosted: {
    annotation: ANNOTATION.nodePool,
    deployment: HOSTED_DEPLOYMENT,
    bounds: (machines) => [releases('v1.2', FUTURE), ...holding(MACHINE_HINTS, machines)],
  },
  type: MACHINE,
  apiLifetimes: API_LIFETIMES,
  everyRelease: releases('v0.3', FUTURE),
  lastPatches: LAST_PATCHES,
  hints: clusterApiHints,
};
