import {Forecaster} from '../../drain/forecaster.js';
import {describeForecast, verdictWords} from '../../drain/words.js';
import {type Finding, gravestFirst} from '../../model/findings.js';
import type {Machine} from '../../model/objects.js';
import {type FindingDocument, findingDocuments} from '../../output/documents/plans.js';
import {workloadText} from '../../output/drain-view.js';
import {labelled} from '../../output/prose.js';
import {safe} from '../../output/safe-text.js';
import {drainFindings, type Forecasted} from '../../plan/findings/drain.js';
import {workloadUsedBy} from '../../plan/forecast.js';
import {countWhere, sumBy} from '../../util/collections.js';
import {counted} from '../../util/words.js';
import type {Ranking} from '../lists.js';
import type {State} from '../state.js';
import {clip, wrap} from '../text.js';
import type {Area} from './parts.js';

export function findingsInFull(findings: readonly FindingDocument[], area: Area): string[] {
  const fixOf = ({fix}: FindingDocument): string[] =>
    fix ? wrap(`$ ${safe(fix)}`, area.width - 2, '  ').map((line) => `  ${line}`) : [];
  return findings.flatMap((finding) => [...wrap(labelled(finding, area), area.width, '  '), ...fixOf(finding)]);
}

/** As much as fits: a line for each finding, and the gravest in full while there is room. */
export function findingsInBrief(findings: readonly Finding[], area: Area): string[] {
  const {width, height, colours} = area;
  if (findings.length === 0) return [colours.dim('No findings.')];
  const shown = findings.length <= height ? findings : findings.slice(0, Math.max(height - 1, 1));
  const more = findings.length > shown.length ? [`and ${findings.length - shown.length} more; d shows them all`] : [];
  let spare = height - shown.length - more.length;
  const lines = shown.flatMap((finding) => {
    const wrapped = wrap(labelled(finding, area), width, '  ');
    spare -= wrapped.length - 1;
    return spare >= 0 ? wrapped : [clip(labelled(finding, area), width)];
  });
  return [...lines, ...more];
}

/** The selected Machines as if they went together, or else the highlighted one alone. */
export function inspected({fleet, open}: State, {group, items, index}: Ranking): Machine[] {
  const selected = open?.whatIf.selected ?? new Set();
  return fleet.machines(group, selected.size > 0 ? selected : [items[index]?.uid ?? '']);
}

function forecastTogether(
  forecaster: Forecaster,
  machines: readonly Machine[],
): {forecasts: Forecasted[]; findings: Finding[]} {
  const byUid = forecaster.forecast({sure: machines, possible: []});
  const forecasts = machines.flatMap(({name, uid}) => [byUid.get(uid) ?? []].flat().map((drain) => ({name, drain})));
  return {forecasts, findings: drainFindings(forecasts, forecaster.gap).sort(gravestFirst)};
}

/** One line: the gravest verdict, and what needs attention. */
export function drainLine(forecaster: State['forecaster'], machines: readonly Machine[]): string {
  if (!forecaster || machines.length === 0) return '';
  if (forecaster === 'loading') return 'Drain: reading the workload cluster...';
  const {forecasts} = forecastTogether(forecaster, machines);
  const gravity = ['skipped', 'completes', 'uncertain', 'blocked'];
  const [worst] = forecasts.toSorted((a, b) => gravity.indexOf(b.drain.verdict) - gravity.indexOf(a.drain.verdict));
  if (!worst) return '';
  if (forecaster.gap && worst.drain.verdict === 'uncertain') return `Drain: not checked, as ${forecaster.gap.cause}`;
  const [blocker] = worst.drain.blockers.toSorted((a, b) => Number(b.sure) - Number(a.sure));
  const homeless = sumBy(forecasts, ({drain}) => countWhere(drain.pods, ({fit}) => fit === 'no-room'));
  const lost = sumBy(forecasts, ({drain}) => drain.lostVolumes.length);
  return [
    `Drain${forecasts.length > 1 ? ` of ${forecasts.length} selected` : ''}: ${verdictWords(worst.drain)}${blocker ? ` (${[blocker.code, blocker.name].filter(Boolean).join(' ')})` : ''}`,
    ...(homeless > 0 ? [`no room for ${counted(homeless, 'Pod')}`] : []),
    ...(lost > 0 ? [`${counted(lost, 'volume')} lost`] : []),
  ].join(' · ');
}

export function drainDetails({forecaster}: State, machines: readonly Machine[], area: Area): string[] {
  if (!(forecaster instanceof Forecaster)) return [];
  const {forecasts, findings} = forecastTogether(forecaster, machines);
  const unhindered = forecasts
    .filter(({drain}) => drain.blockers.length === 0)
    .map(({name, drain}) => describeForecast(name, drain));
  const source = workloadText({workload: workloadUsedBy(forecaster)});
  return [
    ...findingsInFull(findingDocuments(findings, forecaster.world, {}), area),
    ...[...unhindered, source].filter(Boolean).flatMap((text) => wrap(safe(text), area.width, '  ')),
  ];
}
