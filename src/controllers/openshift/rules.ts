/** The MachineSet controller of machine-api-operator, by OpenShift's releases. Only 4.22 was run. */

import {releases, type VersionRange} from '../../util/version.js';
import type {MarkKey, MarkRules} from '../../model/marks.js';
import type {Provider} from '../release/provider.js';
import {Timeline, type RuleSet} from '../release/provider.js';
import {OPENSHIFT_GROUP, OPENSHIFT_MACHINE, type OpenShiftSet} from './objects.js';

const KEY: MarkKey = {key: `${OPENSHIFT_GROUP}/delete-machine`, needsValue: true};
const OLD_KEY: MarkKey = {key: `${OPENSHIFT_GROUP}/cluster-api-delete-machine`, needsValue: true};

/** The score of age is `ceiling * (1 - exp(-age / seconds))`. */
export interface AgeCurve {
  readonly ceiling: number;
  readonly seconds: number;
}

const STEEP: AgeCurve = {ceiling: 100, seconds: 864_000};
const FLAT: AgeCurve = {ceiling: 50, seconds: 8_640_000};

export interface OpenShiftRules extends MarkRules {
  readonly prefersNoNode: boolean;
  readonly ageCurve: AgeCurve;
  /** The flat curve was backported to these series, and a build's number does not tell whether it has it. */
  readonly mayLackBackport: boolean;
  /** Go's sort keeps equal scores in their order up to this many Machines. */
  readonly stableUpTo: number;
  readonly authorityIn: readonly (keyof OpenShiftSet['authority'])[];
}

const TIMELINE = new Timeline<OpenShiftRules>(
  {
    markKeys: [OLD_KEY],
    laterKeys: [KEY],
    prefersNoNode: false,
    ageCurve: STEEP,
    mayLackBackport: false,
    stableUpTo: 6,
    authorityIn: [],
  },
  [
    ['v4.7.0', {prefersNoNode: true}],
    ['v4.12.0', {markKeys: [KEY, OLD_KEY], stableUpTo: 12}],
    ['v4.14.0', {ageCurve: FLAT, mayLackBackport: true}],
    ['v4.18.0', {mayLackBackport: false, authorityIn: ['status']}],
    ['v4.20.0', {authorityIn: ['status', 'spec']}],
  ],
);

export function openShiftRules(range: VersionRange): RuleSet<OpenShiftRules>[] {
  return TIMELINE.during(range).flatMap(({since, rules}) => [
    {since, rules},
    ...(rules.mayLackBackport ? [{since, rules: {...rules, ageCurve: STEEP}}] : []),
  ]);
}

export const OPENSHIFT_PROVIDER: Provider = {
  label: 'machine-api',
  ownName: 'OpenShift',
  image: '',
  type: OPENSHIFT_MACHINE,
  apiLifetimes: {},
  everyRelease: releases('v4.4', 'v5.999'),
  // No patch release changes a rule.
  lastPatches: [...Array.from({length: 19}, (_, index) => `v4.${index + 4}`), 'v5.0', 'v5.1', 'v5.2'].map(
    (series) => releases(`${series}.99`).from,
  ),
};
