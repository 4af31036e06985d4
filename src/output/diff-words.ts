/** The phrases about a change that the table and the Markdown share. */

import {
  type Cause,
  type ChangeList,
  type ChangePlan,
  classCounts,
  CLASSES,
  reachOfChange,
} from '../diff/change-plan.js';
import {hasKnownCount} from '../diff/over-manifests.js';
import {withFate} from '../model/fates.js';
import type {Finding, FindingCode} from '../model/findings.js';
import {describeEdited} from '../model/manifest-change.js';
import {totalLoss} from '../plan/gates.js';
import {nameWithReason} from '../plan/going.js';
import {blamedIn} from '../plan/plan.js';
import {countWhere} from '../util/collections.js';
import {counted, listed} from '../util/words.js';
import {type GroupName, groupName} from './documents/plans.js';
import {targetNameOf} from './plan-words.js';

function allOfThem(count: number, total: number): string {
  if (count < total) return `${count} of ${total}`;
  return count === 1 ? 'its only Machine' : count === 2 ? 'both' : `all ${count}`;
}

/** What the change does to one group, to follow its name. */
function changeText(plan: ChangePlan, isByManifests: boolean): string {
  const {loss, replicas, atATime, causes} = plan;
  const machines = blamedIn(plan);
  const some = (count: number, total: number): string =>
    isByManifests && !hasKnownCount(plan.group) ? 'all of its Machines' : allOfThem(count, total);
  const [deletes, mayDelete, replaces] = [loss.sure, loss.atMost - loss.sure, loss.replaced];
  const because = (effect: Cause['effect']): string =>
    listed(causes.filter((cause) => cause.effect === effect).map(({summary}) => summary));
  const total =
    plan.machines.length > 0 ? countWhere(plan.machines, ({fate}) => fate !== 'deleting') : replicas.current;
  const [sure, maybe] = [withFate(machines, 'delete'), withFate(machines, 'maybe')];
  if (because('removal'))
    return total === 0 && !isByManifests
      ? `goes, but has no Machines: ${because('removal')}`
      : `${deletes > 0 ? 'deletes' : 'may delete'} ${some(total, total)}: ${because('removal')}`;
  const open = deletes - sure.length;
  const victims = [
    ...(sure.length > 0 ? [listed(sure.map(nameWithReason))] : []),
    ...(open > 0
      ? [
          maybe.length > 0
            ? `${open} of ${listed(maybe)}`
            : isByManifests
              ? allOfThem(open, total)
              : `${open} that the provider picks`,
        ]
      : []),
  ];
  const unknowns = [
    ...new Set(causes.filter(({effect}) => effect === 'unknown').map(({object}) => describeEdited(object))),
  ];
  const speed = isByManifests ? '' : `, ${atATime === 1 ? 'one' : `up to ${atATime ?? 0}`} at a time`;
  const pace = atATime === undefined ? ' in a rollout that is under way' : `${speed}: ${because('rollout')}`;
  const dropped = causes.find(({effect}) => effect === 'dropped-count' || effect === 'drift');
  const clauses = [
    deletes > 0 && `deletes ${victims.join(', and ')}`,
    mayDelete > 0 &&
      (unknowns.length > 0
        ? `may replace ${deletes > 0 ? `the other ${mayDelete}` : some(mayDelete, total)}, because of ${listed(unknowns)}`
        : `may delete ${maybe.length > 0 ? listed(maybe, 'or') : mayDelete}`),
    replaces > 0 && `replaces ${deletes > 0 ? `the other ${replaces}` : some(replaces, total)}${pace}`,
  ].filter(Boolean);
  const isOpen = isByManifests && !hasKnownCount(plan.group) && causes.length > 0;
  return clauses.length > 0
    ? `${clauses.join('; ')}${dropped ? `: ${dropped.summary}` : ''}`
    : isOpen
      ? 'may delete any number'
      : 'deletes nothing';
}

export function changeSummary(list: ChangeList): string {
  const {objects, unknownNamespaces} = list;
  if (objects + list.unread === 0)
    return 'No object in the manifests concerns Cluster API or a known platform, so nothing was checked.';
  const total = totalLoss(list);
  const [deletes, mayDelete, replaces] = [total.sure, total.atMost - total.sure, total.replaced];
  const sure =
    deletes > 0
      ? `${counted(deletes, 'Machine')} would be deleted${replaces > 0 ? `, and ${replaces} replaced` : ''}.`
      : replaces > 0 && `${counted(replaces, 'Machine')} would be replaced.`;
  const open =
    mayDelete > 0 &&
    `${sure ? `Up to ${mayDelete} more` : `Up to ${counted(mayDelete, 'Machine')}`} might be deleted or replaced.`;
  const isUnsure = reachOfChange(list, true).isPartial || unknownNamespaces !== undefined;
  const upgrade = list.upgrades.length > 0 && 'An upgrade of a controller might replace Machines.';
  const uncounted =
    list.method === 'manifests' &&
    list.plans.some(({group, loss}) => !hasKnownCount(group) && loss.sure + loss.replaced > 0);
  const sentences = [
    sure && uncounted ? `At least ${sure}` : sure,
    open,
    upgrade,
    isUnsure && 'Part of the change could not be checked.',
  ].filter(Boolean);
  return sentences.join(' ') || 'No Machine would be deleted or replaced.';
}

/** The second half of the verdict. */
export function classesText(list: ChangeList): string {
  const counts = classCounts(list);
  return `Changed objects: ${CLASSES.map((name) => `${counts[name]} ${name}`).join(', ')}.`;
}

export interface ChangeRow {
  readonly group: GroupName;
  readonly counts: string;
  readonly outcome: string;
  readonly plan?: ChangePlan;
}

export function changeRows({plans, newGroups, method}: ChangeList): ChangeRow[] {
  const isByManifests = method === 'manifests';
  const countsOf = ({group, replicas: {current, desired}}: ChangePlan): string =>
    isByManifests && !hasKnownCount(group) ? `? -> ${desired === current ? '?' : desired}` : `${current} -> ${desired}`;
  return [
    ...plans.map((plan) => ({
      group: groupName(plan.group),
      counts: countsOf(plan),
      outcome: changeText(plan, isByManifests),
      plan,
    })),
    ...newGroups.map((group) => ({
      group,
      counts: `0 -> ${group.replicas ?? 'default'}`,
      outcome: 'is new, and deletes nothing',
    })),
  ];
}

/** With its namespace only where the change spans several. */
export function groupNamer(rows: readonly ChangeRow[]): (group: GroupName) => string {
  const isSpread = new Set(rows.map(({group}) => group.namespace)).size > 1;
  return (group) => `${isSpread ? `${group.namespace}/` : ''}${targetNameOf(group)}`;
}

export function findingsWorthReading({findings, loss}: ChangePlan): Finding[] {
  const isSaidInTheRow = (code: FindingCode): boolean =>
    code === 'group-deleting' || (code === 'rollout-starts' && loss.sure + loss.replaced > 0);
  return findings.filter(
    ({severity, code}) => (severity !== 'info' || code === 'rollout-starts') && !isSaidInTheRow(code),
  );
}
