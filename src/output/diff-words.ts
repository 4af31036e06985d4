/** The phrases about a change that the table and the Markdown share. */

import {clusterKeyOf, topologyEntryName} from '../controllers/groups.js';
import {
  type Cause,
  type ChangeList,
  type ChangePlan,
  classCounts,
  CLASSES,
  hasKnownCount,
  reachOfChange,
  totalsOf,
} from '../diff/change-plan.js';
import {withFate} from '../model/fates.js';
import {type Finding, needsAttention} from '../model/findings.js';
import {describeEdited} from '../model/manifest-change.js';
import {totalLoss} from '../plan/gates.js';
import {nameWithReason} from '../plan/going.js';
import {blamedIn} from '../plan/plan.js';
import {countWhere, groupBy, sumBy, uniqueBy} from '../util/collections.js';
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
  // What is sure comes first. Only the last clause can speak of all the others.
  const share = (count: number, before: number): string =>
    before === 0 ? some(count, total) : before + count === total ? `the other ${count}` : `${count} more`;
  const clauses = [
    deletes > 0 && `deletes ${victims.join(', and ')}`,
    replaces > 0 && `replaces ${share(replaces, deletes)}${pace}`,
    mayDelete > 0 &&
      (unknowns.length > 0
        ? `may replace ${share(mayDelete, deletes + replaces)}, because of ${listed(unknowns)}`
        : `may delete ${maybe.length > 0 ? listed(maybe, 'or') : mayDelete}`),
  ].filter(Boolean);
  const isOpen = isByManifests && !hasKnownCount(plan.group) && causes.length > 0;
  return clauses.length > 0
    ? `${clauses.join('; ')}${dropped ? `: ${dropped.summary}` : ''}`
    : isOpen
      ? 'may delete any number'
      : `deletes nothing${because('held') && `: ${because('held')}`}`;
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

/** One sentence for each ClusterClass that changes, to stand first. */
export function classTotals({clusterClasses, method, snapshot}: ChangeList): string[] {
  const among =
    method === 'manifests' ? 'among the manifests' : snapshot.origin.isLive ? 'that could be read' : 'in the dump';
  return clusterClasses.map((reach) => {
    const {clusters, replaces, replacesIn, mayReplace, mayReplaceIn} = totalsOf(reach);
    const share = (part: number): string => `${part} of ${counted(clusters, 'Cluster')}`;
    const clauses = [
      replaces > 0 && `replaces ${counted(replaces, 'Machine')} in ${share(replacesIn)}`,
      mayReplace > 0 &&
        `may replace ${replaces > 0 ? `${mayReplace} more` : counted(mayReplace, 'Machine')} in ${share(mayReplaceIn)}`,
    ].filter(Boolean);
    const outcome = clauses.join(', and ') || `replaces no Machine in ${counted(clusters, 'Cluster')}`;
    const rest = reach.isWhole ? '' : ` Only the Clusters ${among} are counted, and others may use the class.`;
    return `With ClusterClass ${reach.name}, the change ${outcome}.${rest}`;
  });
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

function isSpread(rows: readonly ChangeRow[]): boolean {
  return new Set(rows.map(({group}) => group.namespace)).size > 1;
}

/** With its namespace only where the change spans several. */
export function groupNamer(rows: readonly ChangeRow[]): (group: GroupName) => string {
  const spread = isSpread(rows);
  return (group) => `${spread ? `${group.namespace}/` : ''}${targetNameOf(group)}`;
}

/** A row as it is shown. */
export interface Line extends Pick<ChangeRow, 'counts' | 'outcome'> {
  readonly name: string;
}

const FOLDED_FROM = 3;

/** With the groups of a changed class folded into one line, where several Clusters have the same outcome. */
export function changeLines(list: ChangeList, rows: readonly ChangeRow[], folds: boolean): Line[] {
  const nameOf = groupNamer(rows);
  const spread = isSpread(rows);
  const classes = new Map(
    folds ? list.clusterClasses.flatMap(({plans}, index) => plans.map((plan) => [plan, index] as const)) : [],
  );
  const outcomeKey = (row: ChangeRow): unknown => {
    const {plan} = row;
    // Where Machines are deleted, their names matter.
    if (!plan || !classes.has(plan) || plan.replicas.current !== plan.replicas.desired || plan.loss.sure > 0)
      return row;
    return JSON.stringify([classes.get(plan), plan.loss.replaced > 0, plan.loss.atMost > 0, causeWords(plan)]);
  };
  return [...groupBy(rows, outcomeKey).values()].flatMap((alike) => {
    const plans = alike.flatMap(({plan}) => plan ?? []);
    const clusters = uniqueBy(
      plans.map(({group}) => group),
      clusterKeyOf,
    ).map(({namespace, clusterName}) => (spread ? `${namespace}/${clusterName}` : clusterName));
    return clusters.length < FOLDED_FROM
      ? alike.map((row) => ({...row, name: nameOf(row.group)}))
      : foldedLine(plans, clusters);
  });
}

function causeWords({causes}: ChangePlan): string[] {
  return [
    ...new Set(causes.map(({effect, summary, object}) => (effect === 'unknown' ? describeEdited(object) : summary))),
  ];
}

function foldedLine(plans: readonly ChangePlan[], clusters: readonly string[]): Line {
  const count = sumBy(plans, ({replicas}) => replicas.current);
  const [replaces, mayReplace] = [sumBy(plans, ({loss}) => loss.replaced), sumBy(plans, ({loss}) => loss.atMost)];
  const entries = [...new Set(plans.map(({group}) => topologyEntryName(group) ?? 'the control plane'))];
  const verbs = [replaces > 0 && `replaces ${replaces}`, mayReplace > 0 && `may replace ${mayReplace}`].filter(Boolean);
  const why = listed(plans.slice(0, 1).flatMap(causeWords));
  return {
    name: `${counted(plans.length, 'group')} of ${counted(clusters.length, 'Cluster')}`,
    counts: `${count} -> ${count}`,
    outcome: `${verbs.join(' and ') || 'deletes nothing'} in ${listed(entries)} of ${listed(clusters)}${why && `: ${why}`}`,
  };
}

export function isSaidInTheRow({loss}: ChangePlan, {code}: Finding): boolean {
  return code === 'group-deleting' || (code === 'rollout-starts' && loss.sure + loss.replaced > 0);
}

export function findingsWorthReading(plan: ChangePlan, findings: readonly Finding[]): Finding[] {
  return findings.filter((one) => (needsAttention(one) || one.code === 'rollout-starts') && !isSaidInTheRow(plan, one));
}
