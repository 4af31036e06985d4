/** Every mark and look-alike, and what it will do. */

import {groupOf, markKeysOf, releaseOf, topLevelGroups} from '../controllers/groups.js';
import {describeHold, HOLD_KEYS, HOLD_NOTE, isHeld} from '../model/hold-note.js';
import {lookAlikes, type MarkDetails, markDetails} from '../model/mark-details.js';
import {effectiveMarkKeys} from '../model/marks.js';
import {type Group, hasAnnotation, isDeleting, type Machine} from '../model/objects.js';
import {NOTE, noteOn, type ReplaceNote} from '../model/replace-note.js';
import type {Snapshot} from '../model/snapshot.js';
import {suggest, type Suggestion} from '../model/suggestions.js';
import {ownershipOf} from '../owners/ownership.js';
import {compareText, remember} from '../util/collections.js';
import {ageOfMark, oneSizeDown} from './default-count.js';
import type {ExplainRequest} from './explain.js';
import {describeGoing} from './going.js';
import {lookAlikeFix, templateMarks} from './look-alike-fixes.js';
import {planGroup} from './plan-group.js';
import {machinesInScope} from './targets/resolve-machines.js';

export type MarkEffect =
  'next' | 'maybe-next' | 'parked' | 'spent' | 'unknown' | 'ignored' | 'marks-all' | 'resumes-replace' | 'holds';

interface MarkConsequence {
  readonly effect: MarkEffect;
  readonly explanation: string;
}

export interface FoundMark extends MarkConsequence {
  readonly type: 'mark' | 'label' | 'ignored-key' | 'template' | 'replace-note' | 'hold';
  /** A Machine, or the group whose template has it. */
  readonly holder: Machine | Group;
  readonly group: Group | undefined;
  readonly details: MarkDetails;
  /** Clears a mark, or puts a look-alike right. Where that could do harm, it only shows the object. */
  readonly suggestion: Suggestion;
}

export interface ListingRequest extends Pick<ExplainRequest, 'target'> {
  /** In milliseconds. */
  readonly olderThan?: number | undefined;
}

/** `checked` is the number of Machines that were looked at. */
export function findMarks(
  snapshot: Snapshot,
  {target, olderThan}: ListingRequest,
): {marks: FoundMark[]; checked: number} {
  const {machines, group: chosen} = machinesInScope(snapshot, {target}, 'marks');
  const byGroup = new Map<Group, (machine: Machine) => MarkConsequence>();
  const consequenceOf = (machine: Machine, group: Group | undefined): MarkConsequence => {
    if (isDeleting(machine)) return {effect: 'spent', explanation: 'nothing more: the Machine is being deleted'};
    if (!group) return {effect: 'unknown', explanation: 'unknown: no group that was read counts this Machine'};
    return remember(byGroup, group, () => consequencesIn(snapshot, group))(machine);
  };

  const onMachines = machines
    .filter((machine) => machine.hasMarkLikeKey || hasAnnotation(machine, NOTE) || isHeld(machine))
    .flatMap((machine) => marksOn(snapshot, machine, consequenceOf));
  const groups = target ? [chosen ?? []].flat() : topLevelGroups(snapshot).filter(snapshot.isInScope);

  const sortKey = ({holder, group}: FoundMark): string =>
    [holder.namespace, holder.clusterName, group?.name, holder === group ? '' : holder.name].join('\0');
  // One of unknown age may be the oldest of all.
  const isOldEnough = ({effect, details}: FoundMark): boolean =>
    olderThan === undefined || (effect !== 'spent' && (ageOfMark(details, snapshot.now) ?? Infinity) >= olderThan);
  const marks = [...onMachines, ...groups.flatMap((group) => marksInTemplate(snapshot, group))];
  return {
    marks: marks.filter(isOldEnough).sort((a, b) => compareText(sortKey(a), sortKey(b))),
    checked: machines.length,
  };
}

function marksOn(
  snapshot: Snapshot,
  machine: Machine,
  consequenceOf: (machine: Machine, group: Group | undefined) => MarkConsequence,
): FoundMark[] {
  const group = groupOf(snapshot, machine);
  const keys = markKeysOf(snapshot, group ?? machine);
  const common = {holder: machine, group, suggestion: suggest('unmark', [machine])};
  const marks = effectiveMarkKeys(machine, keys.ofAnyRelease).map((key): FoundMark => {
    const {effect, explanation} = consequenceOf(machine, group);
    const doubt = keys.isReadByAll(key) ? '' : '; whether this key counts depends on the release';
    return {...common, type: 'mark', details: markDetails(machine, key), effect, explanation: explanation + doubt};
  });
  const note = (): FoundMark => ({
    ...common,
    type: 'replace-note',
    details: markDetails(machine, NOTE),
    effect: 'resumes-replace',
    explanation: describeNote(noteOn(machine)),
  });
  const hold = (): FoundMark => ({
    ...common,
    type: 'hold',
    details: markDetails(machine, HOLD_KEYS.find((key) => hasAnnotation(machine, key)) ?? HOLD_NOTE),
    effect: 'holds',
    explanation: `${describeHold(machine)}: ${isDeleting(machine) ? 'the Machine is deleted, but its Pods run until that is finished' : 'it would stop any deletion of the Machine'}`,
  });
  const ignored = lookAlikes(machine, keys).map((lookAlike): FoundMark => {
    const {place, key, problem} = lookAlike;
    return {
      ...common,
      type: place === 'labels' ? 'label' : 'ignored-key',
      details: markDetails(machine, key, place),
      effect: 'ignored',
      explanation: `nothing: it is ${place === 'labels' ? 'a label' : key}, which ${problem}`,
      suggestion: lookAlikeFix([machine], lookAlike, keys),
    };
  });
  return [
    ...marks,
    ...(hasAnnotation(machine, NOTE) ? [note()] : []),
    ...(isHeld(machine) ? [hold()] : []),
    ...ignored,
  ];
}

function describeNote(note: ReplaceNote | undefined): string {
  const count =
    note?.raisedTo === undefined ? '' : `, which raises the count from ${note.replicas} to ${note.raisedTo}`;
  return note
    ? `deletes nothing: it lets an unfinished replace carry on${count}`
    : 'deletes nothing: it is a note of replace that this release cannot read';
}

/** What the group's next scale-down does with each of its marks. */
function consequencesIn(snapshot: Snapshot, group: Group): (machine: Machine) => MarkConsequence {
  const unlessPending = Math.min(oneSizeDown(group), ownershipOf(snapshot, group).field?.replicas ?? Infinity);
  const plan = planGroup(snapshot, group, {unlessPending, toleratesIncomplete: true});
  const {state, replicas} = plan;
  const fates = new Map(plan.machines.map(({uid, fate}) => [uid, fate]));
  const when = state.isScalingDown
    ? 'in the pending scale-down'
    : `at the next scale-down (${replicas.current} -> ${replicas.desired})`;
  const why = state.isPaused ? 'the group is paused' : `${describeGoing(plan) || 'nothing goes'} ${when}`;

  return ({uid}) => {
    const fate = fates.get(uid);
    if (plan.certainty === 'unknown' || !fate)
      return {
        effect: 'unknown',
        explanation: `unknown: ${state.isLeftToProvider ? 'the provider decides' : 'its group cannot be ranked'}`,
      };
    if (fate === 'delete') return {effect: 'next', explanation: `goes ${when}`};
    if (fate === 'maybe') return {effect: 'maybe-next', explanation: `may go ${when}`};
    return {
      effect: 'parked',
      explanation: `parked: ${why}${fate === 'later' ? '; the rollout replaces it later' : ''}`,
    };
  };
}

function marksInTemplate(snapshot: Snapshot, group: Group): FoundMark[] {
  return templateMarks(group, releaseOf(snapshot, group)).map(({place, key, suggestion}) => ({
    type: 'template',
    holder: group,
    group,
    details: {key, value: group.templateMetadata[place][key] ?? '', author: null, time: null, timeSource: null},
    effect: 'marks-all',
    explanation: 'nothing: the template puts it on every Machine alike',
    suggestion,
  }));
}
