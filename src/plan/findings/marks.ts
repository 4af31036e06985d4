import {commandsFor, inSequence} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {lookAlikes, type LookAlike, type Place} from '../../controllers/common/mark-details.js';
import type {MarkRules} from '../../controllers/common/marks.js';
import {machinesWith, type Prediction} from '../../controllers/common/prediction.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {controllerOf} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {resemblesMark} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import type {Group, Machine} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import {listed, listedWith} from '../../util/words.js';

export function markFindings(scaleDown: ScaleDown, prediction: Prediction): Finding[] {
  return [
    ...(prediction.isUnknown ? [] : [...bypassed(prediction), ...unused(scaleDown, prediction)]),
    ...ignored(scaleDown, prediction),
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

function unused({inventory, group}: ScaleDown, {entries, goOnResuming}: Prediction): Finding[] {
  const resuming = new Set(goOnResuming);
  const left = entries.filter(({mark, machine}) => mark && !resuming.has(machine));
  const machines = machinesWith(left, 'later', 'keep');
  if (machines.length === 0) return [];
  const message = `${listedWith(machines, 'keeps its mark, which', 'keep their marks, which')} will steer the next scale-down or rollout, the autoscaler's too.`;
  const fix = commandsFor(inventory, group).write('unmark', machines);
  return [finding('warning', 'unused-mark', message, {machines, fix})];
}

function ignored({inventory}: ScaleDown, {entries, markRules}: Prediction): Finding[] {
  const found = entries
    .filter(({machine}) => machine.hasMarkLikeKey)
    .flatMap(({machine, mark}) => lookAlikes(machine, markRules).map((lookAlike) => ({machine, mark, lookAlike})));
  const alike = groupBy(found, ({lookAlike: {place, key, problem}, mark}) => [place, key, problem, !mark].join());
  return [...alike.values()].flatMap((cases) => {
    const [first] = cases;
    if (!first) return [];
    const {place, key, problem} = first.lookAlike;
    const machines = cases.map(({machine}) => machine);
    const what = place === 'labels' ? `${key} as a label` : `the annotation ${key}`;
    const message = `${listedWith(machines, 'has', 'have')} ${what}, which ${problem}.`;
    const fix = lookAlikeFix(inventory, machines, first.lookAlike, first.mark ? undefined : markRules);
    return [finding('warning', place === 'labels' ? 'mark-is-label' : 'mark-key-ignored', message, {machines, fix})];
  });
}

/** Removes the look-alike, after setting a real mark in its place if `markRules` allow for one. */
export function lookAlikeFix(
  inventory: Inventory,
  machines: readonly Machine[],
  {place, key}: LookAlike,
  markRules?: MarkRules,
): string {
  const commands = commandsFor(inventory, {namespace: machines[0]?.namespace});
  const removal = commands.removeKey(machines, place, key);
  return markRules?.markKeys.length ? inSequence([removal, commands.write('mark', machines)]) : removal;
}

export function templateMarks(group: Group): {place: Place; key: string}[] {
  return (['annotations', 'labels'] as const).flatMap((place) =>
    Object.keys(group.templateMetadata[place])
      .filter(resemblesMark)
      .map((key) => ({place, key})),
  );
}

export function templateMarkFix(inventory: Inventory, group: Group, place: Place, key: string): string {
  const patch = {spec: {[controllerOf(group).templateField]: {metadata: {[place]: {[key]: null}}}}};
  return commandsFor(inventory, group).patch(group, 'merge', patch);
}

function inTemplate({inventory, group}: ScaleDown): Finding[] {
  return templateMarks(group).map(({place, key}) => {
    const message = `The Machine template of ${targetName(group)} puts ${key} on every Machine, so it singles out none.`;
    return finding('warning', 'mark-in-template', message, {fix: templateMarkFix(inventory, group, place, key)});
  });
}
