import {allOf} from '../../model/fates.js';
import type {Fate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import type {Machine} from '../../model/objects.js';
import {uniqueBy} from '../../util/collections.js';
import {formatVersion, type Version} from '../../util/version.js';
import {listed} from '../../util/words.js';
import type {Entry, Prediction} from '../prediction.js';
import type {Release} from './detect.js';
import type {Provider} from './provider.js';
import type {Timeline} from './provider.js';

interface ByRelease {
  readonly since: Version;
  readonly prediction: Prediction;
}

/** Predicts under every rule set that may be in force. Only what all of them agree on is sure. */
export function acrossReleases<Rules extends object>(
  timeline: Pick<Timeline<Rules>, 'during'>,
  release: Release,
  under: (rules: Rules) => Prediction,
): Prediction {
  const releases = timeline.during(release.range).map(({since, rules}) => ({since, prediction: under(rules)}));
  return mergeReleases(withStopFindings(releases, release.provider), release.provider);
}

/** While every release is stopped they agree that nothing goes, and can still differ on who goes afterwards. */
function withStopFindings(releases: readonly ByRelease[], provider: Provider): ByRelease[] {
  const stops = releases.flatMap(({prediction}) => prediction.stop ?? []);
  if (stops.length === 0) return [...releases];
  const fatesByRelease = stops.map(
    ({victims: {sure, possible}}) =>
      new Map<Machine, Fate>([
        ...sure.map((one) => [one, 'delete'] as const),
        ...possible.map((one) => [one, 'maybe'] as const),
      ]),
  );
  const candidates = [...new Set(stops.flatMap(({victims}) => allOf(victims)))];
  const isSure = (machine: Machine): boolean => fatesByRelease.every((fates) => fates.get(machine) === 'delete');
  const victims = {sure: candidates.filter(isSure), possible: candidates.filter((machine) => !isSure(machine))};
  const disputed = candidates.filter((machine) => new Set(fatesByRelease.map((fates) => fates.get(machine))).size > 1);
  const doubt = stops.length === releases.length ? versionMatters(releases, fatesByRelease, disputed, provider) : [];
  return releases.map(({since, prediction}) => {
    const {stop, findings} = prediction;
    return {
      since,
      prediction: stop
        ? {
            ...prediction,
            stop: {...stop, victims},
            dependsOnRelease: doubt.length > 0,
            findings: [...findings, ...stop.findings(victims), ...doubt],
          }
        : prediction,
    };
  });
}

/** They are given newest first, and the newest lends its order. */
function mergeReleases([first, ...earlier]: readonly ByRelease[], provider: Provider): Prediction {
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
    : mergeFates([first, ...earlier], provider);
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
    isDoomed: all.some(({isDoomed}) => isDoomed),
    outdated: all.find(({outdated}) => outdated.length > 0)?.outdated ?? [],
    awaitsRemediation: all.some(({awaitsRemediation}) => awaitsRemediation),
    dependsOnRelease: findings.length > 0 || all.some(({dependsOnRelease}) => dependsOnRelease),
    stop: all.find(({stop}) => stop)?.stop,
    findings: [...first.prediction.findings, ...uniqueBy(otherFindings, ({code}) => code), ...findings],
  };
}

function mergeFates(releases: readonly ByRelease[], provider: Provider): Pick<Prediction, 'entries' | 'findings'> {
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
    return {...entry, fate, dependsOnRelease: true};
  });

  return {entries, findings: versionMatters(releases, fatesByRelease, disputed, provider)};
}

function versionMatters(
  releases: readonly ByRelease[],
  fatesByRelease: readonly ReadonlyMap<Machine, Fate>[],
  disputed: readonly Machine[],
  {ownName, deployment}: Provider,
): Finding[] {
  if (disputed.length === 0) return [];
  // Each release at which the outcome changes, going back from the newest.
  const turningPoints = releases
    .filter((_, index) => {
      const [newer, older] = [fatesByRelease[index], fatesByRelease[index + 1]];
      return older && disputed.some((machine) => newer?.get(machine) !== older.get(machine));
    })
    .map(({since}) => formatVersion(since))
    .reverse();
  const source = deployment
    ? "the Deployment of the provider's controller, if it may"
    : 'the ClusterOperator machine-api, which does not show backports within a series';
  const advice = ownName ? `The plugin reads it from ${source}.` : 'State it with --capi-version.';
  const message = `The outcome for ${listed(disputed)} changes at ${listed([...new Set(turningPoints)])}, and the running release is not known. ${advice}`;
  return [finding('info', 'version-matters', message, {machines: disputed})];
}
