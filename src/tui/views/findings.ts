import type {Finding} from '../../model/findings.js';
import type {FindingDocument} from '../../output/documents/plans.js';
import {labelled} from '../../output/prose.js';
import {safe} from '../../output/safe-text.js';
import {clip, wrap} from '../text.js';
import type {Area} from './lines.js';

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
