import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject, Machine} from '../../model/objects.js';
import type {ServedApi} from '../../model/reading.js';
import type {Snapshot} from '../../model/snapshot.js';
import {releases, seriesOf, type Version, type VersionRange} from '../../util/version.js';

export interface ApiLifetime {
  /** The releases in which this is the newest API version. */
  readonly newestIn: VersionRange;
  readonly servedIn: VersionRange;
}

/** A program that runs controllers, and is installed and upgraded by itself. */
export interface Provider {
  /** Its value of the label `cluster.x-k8s.io/provider`. */
  readonly label: string;
  /** Set if it numbers its releases itself. Then --capi-version says nothing about it. */
  readonly ownName?: string;
  /** Part of the name of its image. The tag of an image by another name is likely to be that vendor's own version. */
  readonly image: string;
  /** Where to ask for its Deployment, for someone who may not list them all. Without one, a ClusterOperator named as its label has the release. */
  readonly deployment?: {readonly name: string; readonly namespaces: readonly string[]};
  /** The groups with this annotation are run by a Deployment of this name in their own namespace, and by no other. */
  readonly hosted?: {
    readonly annotation: string;
    readonly deployment: string;
    readonly bounds: (machines: readonly Machine[]) => readonly [firm: VersionRange, ...weaker: VersionRange[]];
  };
  /** The API versions in which this kind is served bound the release. */
  readonly type: ObjectType<ApiObject>;
  readonly apiLifetimes: Readonly<Record<string, ApiLifetime>>;
  /** From its first release to any future one. */
  readonly everyRelease: VersionRange;
  /** The newest known patch of every minor release, oldest first. */
  readonly lastPatches: readonly Version[];
  /** Weaker evidence than the newest API version, strongest first. `served` holds known versions, oldest first. Without this, the versions that its objects are in. */
  readonly hints?: (snapshot: Snapshot, apis: readonly ServedApi[]) => readonly VersionRange[];
}

export function lastPatchesIn(names: string): Version[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => releases(name).from);
}

/** The last known patch of this version's series, or else of the one before. With neither, it is the version itself. */
export function lastKnownPatch({lastPatches}: Provider, version: Version): Version {
  return lastPatches.findLast((patch) => seriesOf(patch) <= version) ?? version;
}

/** Narrows open ends, such as "any v1.8", to releases that exist. */
export function withinKnownReleases(provider: Provider, {from, to}: VersionRange): VersionRange {
  return {from, to: Math.max(from, Math.min(to, lastKnownPatch(provider, to)))};
}

export interface RuleSet<Rules> {
  /** The first release, within the range asked for, that behaves this way. */
  readonly since: Version;
  readonly rules: Rules;
}

/** A controller's rules over time. Each row changes the rules from that release on; a backport is a row that a later one undoes. */
export class Timeline<Rules extends object> {
  private readonly eras: readonly RuleSet<Rules>[];

  constructor(baseline: Rules, changes: readonly (readonly [release: string, change: Partial<Rules>])[]) {
    let rules = baseline;
    this.eras = [
      {since: 0, rules},
      ...changes.map(([release, change]) => ({since: releases(release).from, rules: (rules = {...rules, ...change})})),
    ];
  }

  /** Every rule set in force somewhere in the range, newest first. */
  during({from, to}: VersionRange): RuleSet<Rules>[] {
    return this.eras
      .filter(({since}, index) => since <= to && (this.eras[index + 1]?.since ?? Infinity) > from)
      .map(({since, rules}) => ({since: Math.max(since, from), rules}))
      .reverse();
  }

  rulesDuring(range: VersionRange): Rules[] {
    return this.during(range).map(({rules}) => rules);
  }
}
