import {commandsFor} from '../advice/commands.js';
import {lookAlikes, type MarkDetails, markDetails} from '../controllers/common/mark-details.js';
import {effectiveMarkKeys} from '../controllers/common/marks.js';
import {groupOf, markKeysOf, releaseOf, topLevelGroups} from '../controllers/groups.js';
import {hasFinding} from '../model/findings.js';
import {type Group, hasAnnotation, isDeleting, type Machine} from '../model/objects.js';
import {NOTE, noteOn, type ReplaceNote} from '../model/replace-note.js';
import type {Snapshot} from '../model/snapshot.js';
import {ownershipOf} from '../owners/ownership.js';
import {remember} from '../util/collections.js';
import {compareText} from '../util/order.js';
import {formatTime} from '../util/time.js';
import {ageOfMark, oneSizeDown} from './default-count.js';
import type {ExplainRequest} from './explain.js';
import {describeGoing} from './going.js';
import {lookAlikeFix, templateMarks} from './look-alike-fixes.js';
import {foreignApiGroup, groupName} from './names.js';
import {planGroup} from './plan-group.js';
import {machinesInScope} from './targets/scope.js';
import {API_VERSION, type GroupName, type Plan, type PlannedMachine} from './types.js';

export type MarkEffect =
  'next' | 'maybe-next' | 'parked' | 'spent' | 'unknown' | 'ignored' | 'marks-all' | 'resumes-replace';

/** Printed as it is by `-o json`: add fields freely, never rename or remove one. */
export interface ListedMark extends MarkDetails {
  readonly type: 'mark' | 'label' | 'ignored-key' | 'template' | 'replace-note';
  /** Only for a Machine that is not Cluster API's. */
  readonly apiGroup?: string;
  readonly namespace: string;
  /** Null for a mark in a template. */
  readonly machine: string | null;
  readonly node: string | null;
  readonly cluster: string;
  readonly group: GroupName | null;
  readonly effect: MarkEffect;
  readonly explanation: string;
  /** Clears a mark, or puts a look-alike right. Where that could do harm, it only shows the object. */
  readonly fix: string;
}

export interface MarkList {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'MarkList';
  readonly evaluatedAt: string;
  readonly items: readonly ListedMark[];
}

export function listMarks(
  snapshot: Snapshot,
  {target, olderThan}: ExplainRequest & {readonly olderThan?: number | undefined},
): MarkList & {readonly checked: number} {
  const {machines, group: chosen} = machinesInScope(snapshot, {target}, 'marks');

  const plans = new Map<Group, {plan: Plan; byUid: Map<string, PlannedMachine>; going: string}>();
  const effectOf = (machine: Machine, group: Group | undefined): Pick<ListedMark, 'effect' | 'explanation'> => {
    if (isDeleting(machine)) return {effect: 'spent', explanation: 'nothing more: the Machine is being deleted'};
    if (!group) return {effect: 'unknown', explanation: 'unknown: no group that was read counts this Machine'};
    const {plan, byUid, going} = remember(plans, group, () => {
      const plan = planGroup(snapshot, group, {
        unlessPending: Math.min(oneSizeDown(group), ownershipOf(snapshot, group).field?.replicas ?? Infinity),
        toleratesIncomplete: true,
      });
      return {plan, byUid: new Map(plan.machines.map((one) => [one.uid, one])), going: describeGoing(plan)};
    });
    return effectIn(plan, byUid.get(machine.uid), going);
  };

  const onMachines = machines
    .filter((machine) => machine.hasMarkLikeKey || hasAnnotation(machine, NOTE))
    .flatMap((machine): ListedMark[] => {
      const group = groupOf(snapshot, machine);
      const keys = markKeysOf(snapshot, group ?? machine);
      const {namespace, name, node = null, clusterName: cluster} = machine;
      const place = {
        ...foreignApiGroup(machine.type),
        namespace,
        machine: name,
        node,
        cluster,
        group: group ? groupName(group) : null,
      };
      const effective = effectiveMarkKeys(machine, keys.ofAnyRelease);
      const unmark = commandsFor(snapshot, machine).write('unmark', [machine]);
      return [
        ...effective.map((key): ListedMark => ({
          type: 'mark',
          ...place,
          ...markDetails(machine, key),
          ...withRelease(effectOf(machine, group), keys.isReadByAll(key)),
          fix: unmark,
        })),
        ...(hasAnnotation(machine, NOTE)
          ? [
              {
                type: 'replace-note',
                ...place,
                ...markDetails(machine, NOTE),
                effect: 'resumes-replace',
                explanation: describeNote(noteOn(machine)),
                fix: unmark,
              } as const,
            ]
          : []),
        ...lookAlikes(machine, keys).map((lookAlike): ListedMark => {
          const isLabel = lookAlike.place === 'labels';
          return {
            type: isLabel ? 'label' : 'ignored-key',
            ...place,
            ...markDetails(machine, lookAlike.key, lookAlike.place),
            effect: 'ignored',
            explanation: `nothing: it is ${isLabel ? 'a label' : lookAlike.key}, which ${lookAlike.problem}`,
            fix: lookAlikeFix(snapshot, [machine], lookAlike, keys),
          };
        }),
      ];
    });

  const inTemplates = (target ? [chosen ?? []].flat() : topLevelGroups(snapshot).filter(snapshot.isInScope)).flatMap(
    (group) => marksInTemplate(snapshot, group),
  );
  const sortKey = ({namespace, cluster, group, machine}: ListedMark): string =>
    [namespace, cluster, group?.name, machine].join('\0');
  // One of unknown age may be the oldest of all.
  const isOldEnough = (item: ListedMark): boolean =>
    olderThan === undefined || (item.effect !== 'spent' && (ageOfMark(item, snapshot.now) ?? Infinity) >= olderThan);
  const items = [...onMachines, ...inTemplates].filter(isOldEnough).sort((a, b) => compareText(sortKey(a), sortKey(b)));
  return {
    apiVersion: API_VERSION,
    kind: 'MarkList',
    evaluatedAt: formatTime(snapshot.now),
    items,
    checked: machines.length,
  };
}

function describeNote(note: ReplaceNote | undefined): string {
  const count =
    note?.raisedTo === undefined ? '' : `, which raises the count from ${note.replicas} to ${note.raisedTo}`;
  return note
    ? `deletes nothing: it lets an unfinished replace carry on${count}`
    : 'deletes nothing: it is a note of replace that this release cannot read';
}

function effectIn(
  plan: Plan,
  machine: PlannedMachine | undefined,
  going: string,
): Pick<ListedMark, 'effect' | 'explanation'> {
  if (plan.certainty === 'unknown' || !machine) {
    return {
      effect: 'unknown',
      explanation: hasFinding(plan, 'provider-decides')
        ? 'unknown: the provider decides'
        : 'unknown: its group cannot be ranked',
    };
  }
  const {current, desired} = plan.replicas;
  const when = hasFinding(plan, 'scale-down-pending')
    ? 'in the pending scale-down'
    : `at the next scale-down (${current} -> ${desired})`;
  if (machine.fate === 'delete') return {effect: 'next', explanation: `goes ${when}`};
  if (machine.fate === 'maybe') return {effect: 'maybe-next', explanation: `may go ${when}`};
  const why = hasFinding(plan, 'paused') ? 'the group is paused' : `${going || 'nothing goes'} ${when}`;
  return {
    effect: 'parked',
    explanation: `parked: ${why}${machine.fate === 'later' ? '; the rollout replaces it later' : ''}`,
  };
}

function withRelease(
  {effect, explanation}: Pick<ListedMark, 'effect' | 'explanation'>,
  isReadByAll: boolean,
): Pick<ListedMark, 'effect' | 'explanation'> {
  return {
    effect,
    explanation: isReadByAll ? explanation : `${explanation}; whether this key counts depends on the release`,
  };
}

function marksInTemplate(snapshot: Snapshot, group: Group): ListedMark[] {
  return templateMarks(snapshot, group, releaseOf(snapshot, group)).map(({place, key, fix}) => ({
    type: 'template',
    namespace: group.namespace,
    machine: null,
    node: null,
    cluster: group.clusterName,
    group: groupName(group),
    key,
    value: group.templateMetadata[place][key] ?? '',
    author: null,
    time: null,
    timeSource: null,
    effect: 'marks-all',
    explanation: 'nothing: the template puts it on every Machine alike',
    fix,
  }));
}
