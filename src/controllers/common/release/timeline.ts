import {remember} from '../../../util/collections.js';
import {releases, seriesOf, type Version, type VersionRange} from '../../../util/version.js';

/** The newest known patch of every minor release, oldest first. A new release is added here. */
export const LAST_PATCHES: readonly Version[] = [
  ...['v0.3.25', 'v0.4.8', 'v1.0.5', 'v1.1.6', 'v1.2.12', 'v1.3.10', 'v1.4.9', 'v1.5.8', 'v1.6.8', 'v1.7.9'],
  ...['v1.8.12', 'v1.9.11', 'v1.10.10', 'v1.11.11', 'v1.12.11', 'v1.13.5', 'v1.14.0'],
].map((name) => releases(name).from);

export const KNOWN_RELEASES: VersionRange = {from: releases('v0.3.0').from, to: Math.max(...LAST_PATCHES)};

/** Narrows open ends, such as "any v1.8", to releases that exist. */
export function withinKnownReleases({from, to}: VersionRange): VersionRange {
  const lastPatch = LAST_PATCHES.findLast((patch) => seriesOf(patch) <= to) ?? to;
  return {from, to: Math.max(from, Math.min(to, lastPatch))};
}

export interface RuleSet<Rules> {
  /** The first release, within the range asked for, that behaves this way. */
  readonly since: Version;
  readonly rules: Rules;
}

/** A controller's rules over time. Each row changes the rules from that release on; a backport is a row that a later one undoes. */
export class Timeline<Rules extends object> {
  private readonly eras: readonly RuleSet<Rules>[];
  private readonly ranges = new Map<string, RuleSet<Rules>[]>();

  constructor(baseline: Rules, changes: readonly (readonly [release: string, change: Partial<Rules>])[]) {
    let rules = baseline;
    this.eras = [
      {since: 0, rules},
      ...changes.map(([release, change]) => ({since: releases(release).from, rules: (rules = {...rules, ...change})})),
    ];
  }

  /** Every rule set in force somewhere in the range, newest first. */
  during({from, to}: VersionRange): RuleSet<Rules>[] {
    return remember(this.ranges, `${from}-${to}`, () =>
      this.eras
        .filter(({since}, index) => since <= to && (this.eras[index + 1]?.since ?? Infinity) > from)
        .map(({since, rules}) => ({since: Math.max(since, from), rules}))
        .reverse(),
    );
  }
}
