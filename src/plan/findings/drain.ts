import type {Blocker, Forecast, LostThing, PodForecast} from '../../drain/types.js';
import {describeForecast} from '../../drain/words.js';
import {type Finding, finding, notChecked} from '../../model/findings.js';
import type {Gap} from '../../model/gap.js';
import {CLUSTER} from '../../model/objects.js';
import {idOf} from '../../model/workload.js';
import {uniqueBy} from '../../util/collections.js';
import {listed} from '../../util/words.js';

export interface Forecasted {
  readonly name: string;
  readonly drain: Forecast;
}

const PASSING_LOSSES: Partial<Record<LostThing, string>> = {
  'job-progress': 'a Job loses the progress of',
  'empty-dir': 'emptyDir contents are lost with',
  'ephemeral-volume': 'ephemeral volumes are lost with',
  'host-path': 'files on the host are lost for',
};

/** `gap` is why the workload was not read, which is said once for all the Machines. */
export function drainFindings(machines: readonly Forecasted[], gap: Gap | undefined): Finding[] {
  const isOfGap = ({code, kind}: Blocker): boolean => code === 'not-checked' && kind === CLUSTER.kind;
  const unseen = machines.filter(({drain}) => drain.blockers.some(isOfGap));
  const spots = [
    ...unseen.flatMap(({name}) => (gap ? {name, what: 'the drain', ...gap} : [])),
    ...machines.flatMap(({name, drain}) => drain.notChecked.map((spot) => ({name, ...spot}))),
  ];
  return [
    // A gate that could not look must not pass.
    ...uniqueBy(spots, ({what}) => what).map((spot) => ({
      ...notChecked(spot.what, spot, {machines: spots.filter(({what}) => what === spot.what)}),
      severity: 'warning' as const,
    })),
    ...machines.flatMap(({name, drain}) =>
      verdictFinding(name, {...drain, blockers: drain.blockers.filter((one) => !isOfGap(one))}),
    ),
    ...machines.flatMap((machine) => [...killFindings(machine), ...roomFindings(machine), ...lossFindings(machine)]),
  ];
}

function verdictFinding(name: string, drain: Forecast): Finding[] {
  const [message, machines] = [describeForecast(name, drain), [{name}]];
  if (drain.blockers.length === 0) return [];
  if (drain.verdict === 'blocked' || drain.blockedAmong.length > 0)
    return [finding('warning', 'drain-blocked', message, {machines})];
  return [
    finding(drain.blockers.some(({code}) => code === 'not-checked') ? 'warning' : 'info', 'drain-uncertain', message, {
      machines,
    }),
  ];
}

export function killFindings({name, drain: {skippedBecause, pods, brokenBudgets}}: Forecasted): Finding[] {
  if (!skippedBecause || (brokenBudgets.length === 0 && pods.every(({fit}) => fit === null))) return [];
  const breaks = brokenBudgets.length > 0 ? ` That breaks the disruption budget of ${listed(brokenBudgets)}.` : '';
  const message = `${name} is not drained, because ${skippedBecause}. Any Pods that still run on it are killed with no eviction.${breaks}`;
  return [finding('warning', 'not-drained', message, {machines: [{name}]})];
}

function roomFindings({name, drain: {pods}}: Forecasted): Finding[] {
  const [homeless, unsure] = [pods.filter(({fit}) => fit === 'no-room'), pods.filter(({fit}) => fit === 'unsure')];
  const caveats = [...new Set(unsure.flatMap(({notModelled}) => notModelled))];
  const why =
    caveats.length > 0
      ? `The forecast cannot judge ${listed(caveats, 'or')}.`
      : 'That depends on the order in which the scheduler places the Pods, or on whether it evicts others for them.';
  const machines = [{name}];
  return [
    ...(homeless.length > 0
      ? [
          finding(
            'warning',
            'no-room',
            `No Node that stays has room for ${listed(homeless.map(idOf))} from ${name}. Replacements stay Pending until room is added.`,
            {machines},
          ),
        ]
      : []),
    ...(unsure.length > 0
      ? [
          finding(
            'info',
            'no-room',
            `There may be no room elsewhere for ${listed(unsure.map(idOf))} from ${name}. ${why}`,
            {machines},
          ),
        ]
      : []),
  ];
}

export function lossFindings({name, drain: {pods, lostVolumes, destroyedVolumes}}: Forecasted): Finding[] {
  const losing = (thing: string, among: readonly PodForecast[]): string[] =>
    among.filter(({loses}) => loses.some((one) => one === thing)).map(idOf);
  const users = losing('persistent-volume', pods);
  const persistent = `No Node that stays can reach the persistent volume${lostVolumes.length > 1 ? 's' : ''} ${listed(lostVolumes)}${users.length > 0 ? `, used by ${listed(users)}` : ''}.  ${destroyedVolumes.length > 0 ? `If that is on the disks of ${name}, the data is lost with it` : 'Its zone needs another Node'}.`;
  const orphans = losing('pod', pods);
  // What a Node's own agents keep on it is meant to go with it.
  const workloads = pods.filter(({action, fit, loses}) => action !== 'skip' || fit !== null || loses.includes('pod'));
  const passing = Object.entries(PASSING_LOSSES).flatMap(([thing, words]) =>
    losing(thing, workloads).length > 0 ? `${words} ${listed(losing(thing, workloads))}` : [],
  );
  const machines = [{name}];
  return [
    ...(lostVolumes.length > 0 ? [finding('warning', 'data-lost', persistent, {machines})] : []),
    ...(orphans.length > 0
      ? [finding('warning', 'data-lost', `When ${name} goes, nothing recreates ${listed(orphans)}.`, {machines})]
      : []),
    ...(passing.length > 0
      ? [finding('info', 'data-lost', `When ${name} goes, ${passing.join('; ')}.`, {machines})]
      : []),
  ];
}
