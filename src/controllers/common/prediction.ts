import {finding} from '../../advice/finding.js';
import {withFate, type Fate, type Reason} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import type {Machine, Policy} from '../../model/objects.js';
import {uniqueBy} from '../../util/collections.js';
import {formatVersion, type Version} from '../../util/version.js';
import {listed} from '../../util/words.js';
import type {Victims} from './findings.js';
import type {MarkDetails} from './mark-details.js';
import type {MarkRules} from './marks.js';

export interface Entry {
  readonly machine: Machine;
  readonly machineSet?: string;
  readonly mark: MarkDetails | null;
  readonly fate: Fate;
  readonly reason: Reason;
  readonly explanation: string;
}

/** What one release's controllers would do. */
export interface Prediction {
  readonly entries: readonly Entry[];
  readonly markRules: MarkRules;
  readonly policy: Policy | null;
  readonly isTie: boolean;
  readonly isApproximate: boolean;
  readonly isUnknown: boolean;
  /** Kept for now only because a controller is stopped. */
  readonly goOnResuming: ReadonlySet<Machine>;
  readonly machineSets: readonly PlannedSet[];
  readonly steps: readonly (readonly Machine[])[];
  readonly findings: readonly Finding[];
}

export const PLAIN_PREDICTION = {
  ...{policy: null, isTie: false, isApproximate: false, isUnknown: false},
  ...{goOnResuming: new Set<Machine>(), machineSets: [], steps: []},
} as const;

export function machinesWith(entries: readonly Entry[], ...fates: readonly Fate[]): Machine[] {
  return withFate(entries, ...fates).map(({machine}) => machine);
}

export function victimsIn(entries: readonly Entry[]): Victims {
  return {sure: machinesWith(entries, 'delete'), possible: machinesWith(entries, 'maybe')};
}

interface ByRelease {
  readonly since: Version;
  readonly prediction: Prediction;
}

/** Merges the predictions of every release that may be running, given newest first. The newest lends its order. */
export function mergeReleases([first, ...earlier]: readonly ByRelease[]): Prediction {
  if (!first) throw new Error('no rules apply to this release');
  if (earlier.length === 0) return first.prediction;
  const all = [first, ...earlier].map(({prediction}) => prediction);
  // Where all agree place by place, as they nearly always do, there is nothing to look up.
  const agrees = ({entries}: Prediction): boolean =>
    entries.length === first.prediction.entries.length &&
    first.prediction.entries.every(
      ({machine, fate}, index) => entries[index]?.machine === machine && entries[index].fate === fate,
    );
  const {entries, findings} = all.every(agrees)
    ? {entries: first.prediction.entries, findings: []}
    : mergeFates([first, ...earlier]);
  const steps = first.prediction.steps.map((_, index) => [...new Set(all.flatMap((one) => one.steps[index] ?? []))]);
  const ownCodes = new Set(first.prediction.findings.map(({code}) => code));
  const otherFindings = earlier.flatMap(({since, prediction}) =>
    prediction.findings
      .filter(({code}) => !ownCodes.has(code))
      .map((one) => ({...one, message: `If the release is ${formatVersion(since)}: ${one.message}`})),
  );
  return {
    ...first.prediction,
    entries,
    steps,
    isTie: findings.length > 0 || all.some(({isTie}) => isTie) || steps.some((candidates) => candidates.length > 1),
    isApproximate: all.some(({isApproximate}) => isApproximate),
    findings: [...first.prediction.findings, ...uniqueBy(otherFindings, ({code}) => code), ...findings],
  };
}

function mergeFates(releases: readonly ByRelease[]): Pick<Prediction, 'entries' | 'findings'> {
  const all = releases.map(({prediction}) => prediction);
  const fatesByRelease = all.map(({entries}) => new Map(entries.map(({machine, fate}) => [machine, fate])));
  const disputed: Machine[] = [];

  const entries = uniqueBy(
    all.flatMap((prediction) => prediction.entries),
    ({machine}) => machine,
  ).map((entry): Entry => {
    const fates = new Set(fatesByRelease.map((fates) => fates.get(entry.machine) ?? 'keep'));
    if (fates.size === 1 || entry.fate === 'deleting') return entry;
    const fate = fates.has('delete') || fates.has('maybe') ? 'maybe' : 'later';
    disputed.push(entry.machine);
    return {...entry, fate, explanation: `${entry.explanation}; depends on the release`};
  });

  // Each release at which the outcome changes, going back from the newest.
  const turningPoints = releases
    .filter((_, index) => {
      const [newer, older] = [fatesByRelease[index], fatesByRelease[index + 1]];
      return older && disputed.some((machine) => newer?.get(machine) !== older.get(machine));
    })
    .map(({since}) => formatVersion(since))
    .reverse();
  const message = `The outcome for ${listed(disputed)} changes at ${listed(turningPoints)}, and the running release is not known. State it with --capi-version.`;
  return {
    entries,
    findings: disputed.length > 0 ? [finding('info', 'version-matters', message, {machines: disputed})] : [],
  };
}

export interface PlannedSet {
  /** Null for a set that the rollout is about to create. */
  readonly name: string | null;
  readonly role: 'current' | 'old';
  readonly policy: Policy;
  readonly replicas: {readonly current: number; readonly desired: number};
}
