import {LABEL} from '../../../model/keys.js';
import {
  INSTALLATION_SOURCES,
  type Controller,
  type Installation,
  type ServedApi,
  type Snapshot,
} from '../../../model/snapshot.js';
import {remember} from '../../../util/collections.js';
import type {StringMap} from '../../../util/json.js';
import {formatVersion, intersect, parseVersion, type ParsedVersion, type VersionRange} from '../../../util/version.js';
import {ANY_RELEASE, apiHints, firmBound, objectHints} from './cluster-api.js';
import {KNOWN_RELEASES, withinKnownReleases} from './timeline.js';

export type ReleaseSource = 'flag' | Installation['source'] | ServedApi['source'] | 'objects';

export interface Release {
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
  readonly source: ReleaseSource;
}

interface Subject {
  readonly namespace: string;
  readonly labels: StringMap;
}

interface Claim {
  readonly installation: Installation;
  readonly version: ParsedVersion;
}

const SOURCE_NAMES: Readonly<Record<Installation['source'], string>> = {
  deployment: "the controller's image",
  clusterctl: "clusterctl's inventory",
  operator: 'the Cluster API Operator',
  turtles: 'Rancher Turtles',
};

const boundsCache = new WeakMap<Snapshot, Map<Controller, Bounds>>();

/** The release of the controller in charge of `subject`, or the range that fits the evidence. */
export function detectRelease(
  snapshot: Snapshot,
  controller: Controller,
  subject: Subject,
  stated?: ParsedVersion,
): Release {
  const cached = boundsCache.get(snapshot) ?? new Map<Controller, Bounds>();
  boundsCache.set(snapshot, cached);
  const bounds = remember(cached, controller, () => boundsOf(snapshot, controller));
  const installations = snapshot.installations.filter((one) => one.controller === controller && watches(one, subject));
  const featureGates = installations.find(({source}) => source === 'deployment')?.featureGates ?? {};
  const {range, source, caveats} = stated ? fromUser(stated, bounds) : fromEvidence(installations, bounds);
  const known = withinKnownReleases(range);
  const newest = formatVersion(KNOWN_RELEASES.to);
  const novelty =
    known.from > KNOWN_RELEASES.to ? [`This release is newer than ${newest}, whose rules were applied.`] : [];
  return {range: known, source, featureGates, caveats: [...caveats, ...novelty]};
}

function watches({watchedNamespace, watchFilter}: Installation, {namespace, labels}: Subject): boolean {
  return (watchedNamespace ?? namespace) === namespace && (!watchFilter || watchFilter === labels[LABEL.watchFilter]);
}

function boundsOf(snapshot: Snapshot, controller: Controller): Bounds {
  const apis = snapshot.servedApis.filter((api) => api.controller === controller && api.served.length > 0);
  // Evidence that contradicts something stronger is left out.
  const narrow = (start: VersionRange, ranges: readonly VersionRange[]): VersionRange =>
    ranges.reduce((range, next) => intersect(range, next) ?? range, start);
  const firm = narrow(
    ANY_RELEASE,
    apis.flatMap((api) => firmBound(api) ?? []),
  );
  const likely = narrow(firm, [...objectHints(snapshot, controller), ...apis.flatMap(apiHints)]);
  return {firm, likely, source: (apis.find(({source}) => source === 'crd') ?? apis[0])?.source ?? 'objects'};
}

type Answer = Omit<Release, 'featureGates'>;

function fromUser(stated: ParsedVersion, bounds: Bounds): Answer {
  const conflict = `--capi-version does not fit the objects, which point to ${describe(bounds.likely)}. It was used all the same.`;
  return {
    range: stated,
    source: 'flag',
    caveats: [...suffixCaveat(stated), ...(intersect(stated, bounds.likely) ? [] : [conflict])],
  };
}

function fromEvidence(installations: readonly Installation[], bounds: Bounds): Answer {
  const claims = INSTALLATION_SOURCES.flatMap((source) => installations.filter((one) => one.source === source)).flatMap(
    (installation): Claim[] => {
      const version = parseVersion(installation.version ?? '');
      return version ? [{installation, version}] : [];
    },
  );
  // A dump does not say what is served, so there its objects are the only check on a vendor's tag.
  const possible = bounds.source === 'objects' ? bounds.likely : bounds.firm;
  const credible = claims.filter(({version}) => intersect(version, possible));
  const caveats = claims
    .filter((claim) => !credible.includes(claim))
    .map((claim) => `Ignored ${describeClaim(claim)}: it does not fit the API versions in use.`);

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
  caveats.push(...dissent.map((claim) => `Trusted ${describeClaim(best)} over ${describeClaim(claim)}.`));
  if (!peers.some(({installation}) => installation.isRolling)) return {range, source, caveats};

  caveats.push(
    `The controller is rolling to ${formatVersion(range.to)}, so an earlier release may still be in charge.`,
  );
  return {range: {from: Math.min(bounds.likely.from, range.from), to: range.to}, source, caveats};
}

function suffixCaveat({from, suffix}: ParsedVersion): string[] {
  return suffix ? [`${formatVersion(from)}${suffix} was taken to behave like ${formatVersion(from)}.`] : [];
}

function describeClaim({installation}: Claim): string {
  return `${installation.version ?? ''} from ${SOURCE_NAMES[installation.source]}`;
}

function describe(range: VersionRange): string {
  const {from, to} = withinKnownReleases(range);
  return `${formatVersion(from)} to ${formatVersion(to)}`;
}
