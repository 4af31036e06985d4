import {allOf} from '../../model/fates.js';
import {lookAlikes} from '../../model/mark-details.js';
import {MarkKeys} from '../../model/marks.js';
import {machinesWith, type Prediction} from '../../controllers/prediction.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {isKnownMarkKey} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import {suggest} from '../../model/suggestions.js';
import {groupBy} from '../../util/collections.js';
import {listed, listedWith} from '../../util/words.js';
import {ageOfMark, MARK_IS_FRESH_FOR, validCountUpTo} from '../default-count.js';
import {lookAlikeFix, templateMarks} from '../look-alike-fixes.js';
import type {OwnedScaleDown} from './count.js';

/** `offersMarks`: a look-alike may be turned into a mark. That is no business of a plan for other Machines. */
export function markFindings(scaleDown: OwnedScaleDown, prediction: Prediction, offersMarks: boolean): Finding[] {
  return [
    ...(prediction.isUnknown ? [] : [...bypassed(prediction), ...unused(scaleDown, prediction)]),
    ...ignored(scaleDown, prediction, offersMarks),
    ...inTemplate(scaleDown),
  ];
}

function bypassed({entries}: Prediction): Finding[] {
  const [marked, unmarked] = [entries.filter(({mark}) => mark), entries.filter(({mark}) => !mark)];
  const passedOver = machinesWith(marked, 'maybe', 'later', 'keep');
  const victims = machinesWith(unmarked, 'delete', 'maybe');
  if (passedOver.length === 0 || victims.length === 0) return [];
  const isSure = machinesWith(marked, 'maybe').length === 0 && machinesWith(unmarked, 'maybe').length === 0;
  const message = isSure
    ? `${listedWith(passedOver, 'is marked but stays', 'are marked but stay')}, while unmarked ${listedWith(victims, 'goes', 'go')}.`
    : `${listedWith(passedOver, 'is', 'are')} marked but may stay, while unmarked ${listed(victims, 'or')} may go.`;
  return [finding('warning', 'mark-bypassed', message, {machines: [...passedOver, ...victims]})];
}

function unused({snapshot, group, desired, isCountAskedFor}: OwnedScaleDown, {entries, stop}: Prediction): Finding[] {
  const resuming = new Set(stop && allOf(stop.victims));
  const left = withFate(entries, 'later', 'keep').filter(({mark, machine}) => mark && !resuming.has(machine));
  if (left.length === 0) return [];
  const machines = left.map(({machine}) => machine);
  const message = `${listedWith(machines, 'keeps its mark, which', 'keep their marks, which')} will affect the next scale-down or rollout, including one that the autoscaler starts.`;
  // At a count that nobody asked for, a mark that is not known to be old may be meant for a larger scale-down.
  const isUnwanted =
    isCountAskedFor || left.every(({mark}) => (ageOfMark(mark, snapshot.now) ?? 0) >= MARK_IS_FRESH_FOR);
  const suggestion = isUnwanted
    ? suggest('unmark', machines)
    : suggest('explain', [group], {replicas: validCountUpTo(group, desired - machines.length)});
  return [finding('warning', 'unused-mark', message, {machines, suggestion})];
}

function ignored({group, release}: ScaleDown, {entries}: Prediction, offersMarks: boolean): Finding[] {
  const suspects = entries.filter(({machine}) => machine.hasMarkLikeKey);
  if (suspects.length === 0) return [];
  const keys = new MarkKeys(controllerOf(group).markRules(release.range));
  const found = suspects.flatMap(({machine}) => lookAlikes(machine, keys).map((lookAlike) => ({machine, lookAlike})));
  const alike = groupBy(found, ({lookAlike: {place, key, problem}}) => [place, key, problem].join());
  return [...alike.values()].flatMap((cases) => {
    const [first] = cases;
    if (!first) return [];
    const {place, key, problem} = first.lookAlike;
    const machines = cases.map(({machine}) => machine);
    const what = place === 'labels' ? `${key} as a label` : `the annotation ${key}`;
    const effect = isKnownMarkKey(key)
      ? ''
      : ' It neither protects a Machine from a scale-down nor selects it for one.';
    const message = `${listedWith(machines, 'has', 'have')} ${what}, which ${problem}.${effect}`;
    const fix = isKnownMarkKey(key) ? lookAlikeFix(machines, first.lookAlike, keys) : undefined;
    const suggestion = fix && !offersMarks ? {...fix, next: undefined} : fix;
    return [
      finding('warning', place === 'labels' ? 'mark-is-label' : 'mark-key-ignored', message, {machines, suggestion}),
    ];
  });
}

function inTemplate({group, release}: ScaleDown): Finding[] {
  return templateMarks(group, release).map(({key, cost, suggestion}) => {
    const message = `The Machine template of ${targetName(group)} puts ${key} on every Machine, so no Machine goes before another because of it.`;
    return finding('warning', 'mark-in-template', cost ? `${message} ${cost}` : message, {suggestion});
  });
}
