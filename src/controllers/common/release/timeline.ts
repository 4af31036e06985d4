import {releases, type Version, type VersionRange} from '../../../util/version.js';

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
