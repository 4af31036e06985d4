import {LABEL} from '../../model/keys.js';
import {resourceName} from '../../model/kinds.js';
import {hasAnnotation, MACHINE, type Metadata} from '../../model/objects.js';
import {type Installation, INSTALLATION_SOURCES, type ServedApi} from '../../model/reading.js';
import type {Snapshot} from '../../model/snapshot.js';
import {groupBy, remember} from '../../util/collections.js';
import {formatVersion, intersect, type ParsedVersion, parseVersion, type VersionRange} from '../../util/version.js';
import {lastKnownPatch, type Provider, withinKnownReleases} from './provider.js';

export type ReleaseSource = 'flag' | Installation['source'] | ServedApi['source'] | 'objects';

export interface Release {
  readonly provider: Provider;
  /** One release when both ends are equal. */
  readonly range: VersionRange;
  readonly source: ReleaseSource;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** Guesses made and contradictions met, for the user. */
  readonly caveats: readonly string[];
}

interface Bounds {
  readonly firm: VersionRange;
  readonly likely: VersionRange;
  /** The objects may be left from another controller, so they cannot speak against an image's tag. */
  readonly trustsAnyTag?: boolean;
  readonly source: ReleaseSource;
}

interface Witness {
  readonly installation: Installation;
  readonly version: ParsedVersion;
}

const SOURCE_NAMES: Readonly<Record<Installation['source'], string>> = {
  deployment: "the controller's image",
  clusterctl: "clusterctl's inventory",
  operator: 'the Cluster API Operator',
  turtles: 'Rancher Turtles',
  'cluster-operator': "OpenShift's ClusterOperator",
};

/** The release of the provider that is in charge of `object`, or the range that fits the evidence. */
export function detectRelease(snapshot: Snapshot, provider: Provider, object: Metadata): Release {
  const hosted = provider.hosted && hasAnnotation(object, provider.hosted.annotation) ? provider.hosted : undefined;
  const bounds = hosted
    ? hostedBounds(snapshot, hosted, object)
    : snapshot.memo(provider, (asRead) => boundsOf(asRead, provider));
  const installations = snapshot.installations.filter(
    (one) => one.provider === provider.label && watches(one, object) && (!hosted || one.watchedNamespace !== undefined),
  );
  if (hosted) return releaseFrom(snapshot, provider, installations, bounds);
  // Most other groups of a fleet have the same evidence.
  const known = snapshot.memo(bounds, () => new Map<string, Release>());
  const key = installations.map((one) => snapshot.installations.indexOf(one)).join();
  return remember(known, key, () => releaseFrom(snapshot, provider, installations, bounds));
}

function releaseFrom(
  snapshot: Snapshot,
  provider: Provider,
  installations: readonly Installation[],
  bounds: Bounds,
): Release {
  const featureGates = installations.find(({source}) => source === 'deployment')?.featureGates ?? {};
  const stated = provider.ownName ? undefined : snapshot.releaseFlag;
  const {range, source, caveats} = stated
    ? fromUser(provider, stated, bounds)
    : fromEvidence(provider, installations, bounds);
  const known = withinKnownReleases(provider, range);
  // A patch of an older series can change a rule too, by a backport.
  const newest = lastKnownPatch(provider, known.from);
  const novelty =
    known.from > newest ? [`This release is newer than ${formatVersion(newest)}, whose rules were applied.`] : [];
  return {provider, range: known, source, featureGates, caveats: [...caveats, ...novelty]};
}

function watches({watchedNamespace, watchFilter}: Installation, {namespace, labels}: Metadata): boolean {
  return (watchedNamespace ?? namespace) === namespace && (!watchFilter || watchFilter === labels[LABEL.watchFilter]);
}

/** Evidence that contradicts something stronger is left out. */
function narrow(start: VersionRange, ranges: readonly VersionRange[]): VersionRange {
  return ranges.reduce((range, next) => intersect(range, next) ?? range, start);
}

function hostedBounds(snapshot: Snapshot, hosted: NonNullable<Provider['hosted']>, {namespace}: Metadata): Bounds {
  const byNamespace = snapshot.memo(hostedBounds, (asRead) =>
    groupBy(asRead.all(MACHINE), (machine) => machine.namespace),
  );
  const [firm, ...weaker] = hosted.bounds(byNamespace.get(namespace) ?? []);
  return {firm, likely: narrow(firm, weaker), source: 'objects', trustsAnyTag: true};
}

function boundsOf(snapshot: Snapshot, provider: Provider): Bounds {
  const {type, apiLifetimes, everyRelease, hints} = provider;
  const apis = snapshot.servedApis
    .filter(({resource}) => resource === resourceName(type))
    .map((api) => ({...api, served: Object.keys(apiLifetimes).filter((version) => api.served.includes(version))}))
    .filter(({served}) => served.length > 0);

  // The newest version served is the controller's own, so no other release can be running.
  const firm = narrow(
    everyRelease,
    apis.flatMap(({served}) => apiLifetimes[served.at(-1) ?? '']?.newestIn ?? []),
  );
  const versionsInUse = new Set(hints ? [] : snapshot.all(type).map(({apiVersion}) => apiVersion));
  const likely = narrow(
    firm,
    hints?.(snapshot, apis) ?? [...versionsInUse].flatMap((one) => apiLifetimes[one]?.servedIn ?? []),
  );
  return {firm, likely, source: (apis.find(({source}) => source === 'crd') ?? apis[0])?.source ?? 'objects'};
}

type Answer = Omit<Release, 'provider' | 'featureGates'>;

function fromUser(provider: Provider, stated: ParsedVersion, bounds: Bounds): Answer {
  const conflict = `--capi-version does not fit the objects, which point to ${describe(withinKnownReleases(provider, bounds.likely))}. It was used all the same.`;
  return {
    range: stated,
    source: 'flag',
    caveats: [...suffixCaveat(stated), ...(intersect(stated, bounds.likely) ? [] : [conflict])],
  };
}

function fromEvidence(provider: Provider, installations: readonly Installation[], bounds: Bounds): Answer {
  const witnesses = INSTALLATION_SOURCES.flatMap((source) =>
    installations.filter((one) => one.source === source),
  ).flatMap((installation): Witness[] => {
    const version = releaseNamedBy(installation, provider);
    return version ? [{installation, version}] : [];
  });
  // A dump does not say what is served, so there its objects are the only check on a vendor's tag.
  const possible = bounds.source === 'objects' && !bounds.trustsAnyTag ? bounds.likely : bounds.firm;
  const credible = witnesses.filter(({version}) => intersect(version, possible));
  const caveats = witnesses
    .filter((witness) => !credible.includes(witness))
    .map((witness) => `Ignored ${describeWitness(witness)}: it does not fit the API versions in use.`);

  const [best] = credible;
  if (!best) return {range: bounds.likely, source: bounds.source, caveats};

  const {source} = best.installation;
  const peers = credible.filter(({installation}) => installation.source === source);
  const range = {
    from: Math.min(...peers.map(({version}) => version.from)),
    to: Math.max(...peers.map(({version}) => version.to)),
  };
  const dissent = credible.filter(({version}) => !intersect(version, range));
  caveats.push(...suffixCaveat(best.version));
  caveats.push(...dissent.map((witness) => `Trusted ${describeWitness(best)} over ${describeWitness(witness)}.`));
  if (!peers.some(({installation}) => installation.isRolling)) return {range, source, caveats};

  caveats.push(
    `The controller is rolling to ${formatVersion(range.to)}, so an earlier release may still be in charge.`,
  );
  return {range: {from: Math.min(bounds.likely.from, range.from), to: range.to}, source, caveats};
}

export function releaseNamedBy(installation: Installation, {label, image}: Provider): ParsedVersion | undefined {
  const isOwn = installation.provider === label && (installation.image?.includes(image) ?? true);
  return isOwn ? parseVersion(installation.version ?? '') : undefined;
}

function suffixCaveat({from, suffix}: ParsedVersion): string[] {
  return suffix ? [`${formatVersion(from)}${suffix} was taken to behave like ${formatVersion(from)}.`] : [];
}

function describeWitness({installation}: Witness): string {
  return `${installation.version ?? ''} from ${SOURCE_NAMES[installation.source]}`;
}

function describe({from, to}: VersionRange): string {
  return `${formatVersion(from)} to ${formatVersion(to)}`;
}
