/** The phrases about a change that the table and the Markdown share. */

import {type Cause, type ChangeList, type ChangePlan, reachOfChange} from '../diff/change-plan.js';
import {describeEdited} from '../model/manifest-change.js';
import {withFate} from '../model/fates.js';
import type {Finding, FindingCode} from '../model/findings.js';
import {totalLoss} from '../plan/gates.js';
import {nameWithReason} from '../plan/going.js';
import {countWhere} from '../util/collections.js';
import {counted, listed} from '../util/words.js';
import {type GroupName, groupName} from './documents/plans.js';
import {targetNameOf} from './plan-words.js';

function allOfThem(count: number, total: number): string {
  if (count < total) return `${count} of ${total}`;
  return count === 1 ? 'its only Machine' : count === 2 ? 'both' : `all ${count}`;
}

/** What the change does to one group, to follow its name. */
function changeText({machines, loss, replicas, atATime, causes}: ChangePlan): string {
  const [deletes, mayDelete, replaces] = [loss.sure, loss.atMost - loss.sure, loss.replaced];
  const because = (effect: Cause['effect']): string =>
    listed(causes.filter((cause) => cause.effect === effect).map(({summary}) => summary));
  const total = machines.length > 0 ? countWhere(machines, ({fate}) => fate !== 'deleting') : replicas.current;
  const [sure, maybe] = [withFate(machines, 'delete'), withFate(machines, 'maybe')];
  if (because('removal'))
    return total === 0
      ? `goes, but has no Machines: ${because('removal')}`
      : `${deletes > 0 ? 'deletes' : 'may delete'} ${allOfThem(total, total)}: ${because('removal')}`;
  const open = deletes - sure.length;
  const victims = [
    ...(sure.length > 0 ? [listed(sure.map(nameWithReason))] : []),
    ...(open > 0 ? [maybe.length > 0 ? `${open} of ${listed(maybe)}` : `${open} that the provider picks`] : []),
  ];
  const unknowns = [
    ...new Set(causes.filter(({effect}) => effect === 'unknown').map(({object}) => describeEdited(object))),
  ];
  const pace =
    atATime === undefined
      ? ' in a rollout that is under way'
      : `, ${atATime === 1 ? 'one' : `up to ${atATime}`} at a time: ${because('rollout')}`;
  const dropped = causes.find(({effect}) => effect === 'dropped-count');
  const clauses = [
    deletes > 0 && `deletes ${victims.join(', and ')}`,
    mayDelete > 0 &&
      (unknowns.length > 0
        ? `may replace ${deletes > 0 ? `the other ${mayDelete}` : allOfThem(mayDelete, total)}, because of ${listed(unknowns)}`
        : `may delete ${maybe.length > 0 ? listed(maybe, 'or') : mayDelete}`),
    replaces > 0 && `replaces ${deletes > 0 ? `the other ${replaces}` : allOfThem(replaces, total)}${pace}`,
  ].filter(Boolean);
  return clauses.length > 0 ? `${clauses.join('; ')}${dropped ? `: ${dropped.summary}` : ''}` : 'deletes nothing';
}

export function changeSummary(list: ChangeList): string {
  const {objects, unknownNamespaces} = list;
  if (objects === 0)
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
  const sentences = [sure, open, isUnsure && 'Part of the change could not be checked.'].filter(Boolean);
  return sentences.join(' ') || 'No Machine would be deleted or replaced.';
}

export interface ChangeRow {
  readonly group: GroupName;
  readonly counts: string;
  readonly outcome: string;
  readonly plan?: ChangePlan;
}

export function changeRows({plans, newGroups}: ChangeList): ChangeRow[] {
  return [
    ...plans.map((plan) => ({
      group: groupName(plan.group),
      counts: `${plan.replicas.current} -> ${plan.replicas.desired}`,
      outcome: changeText(plan),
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

/** The row itself says as much as these. */
const SAID_IN_THE_ROW: readonly FindingCode[] = ['rollout-starts', 'group-deleting'];

export function findingsWorthReading({findings, loss}: ChangePlan): Finding[] {
  const isSaid = (code: FindingCode): boolean => SAID_IN_THE_ROW.includes(code) && loss.sure + loss.replaced > 0;
  return findings.filter(({severity, code}) => (severity !== 'info' || code === 'rollout-starts') && !isSaid(code));
}
