/** What to offer for a key that resembles a mark. Only one that is known to have meant deletion is ever touched. */
import {commandsFor, inSequence} from '../advice/commands.js';
import type {LookAlike, Place} from '../controllers/common/mark-details.js';
import type {MarkKeys} from '../controllers/common/mark-keys.js';
import {isMarked} from '../controllers/common/marks.js';
import type {Release} from '../controllers/common/release/detect.js';
import {controllerOf} from '../controllers/registry.js';
import {isKnownMarkKey, isMeantAsMark} from '../model/keys.js';
import type {Group, Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {releases} from '../util/version.js';

/** Removes the look-alike, and sets a real mark in its place if that is what it asked for. */
export function lookAlikeFix(
  snapshot: Snapshot,
  machines: readonly Machine[],
  {place, key}: LookAlike,
  keys: MarkKeys,
): string {
  const commands = commandsFor(snapshot, {namespace: machines[0]?.namespace});
  if (!isKnownMarkKey(key)) return commands.describe(machines);
  const removal = commands.removeKey(machines, place, key);
  const unmarked = machines.filter((one) => isMeantAsMark(key, one[place][key]) && !isMarked(one, keys.ofAnyRelease));
  const canMark = unmarked.length > 0 && keys.ofAnyRelease.markKeys.length > 0;
  return canMark ? inSequence([removal, commands.write('mark', unmarked)]) : removal;
}

export interface TemplateMark {
  readonly place: Place;
  readonly key: string;
  /** Set where taking it out has a price. */
  readonly cost: string | undefined;
  readonly fix: string;
}

const EDITS_IN_PLACE_SINCE = releases('v1.4.0').from;

export function templateMarks(snapshot: Snapshot, group: Group, {provider, range}: Release): TemplateMark[] {
  const commands = commandsFor(snapshot, group);
  const mayRollOut = provider.ownName === undefined && range.from < EDITS_IN_PLACE_SINCE;
  const cost = mayRollOut
    ? 'Before Cluster API v1.4, taking it out of the template replaces every Machine.'
    : undefined;
  return (['annotations', 'labels'] as const).flatMap((place) =>
    Object.keys(group.templateMetadata[place])
      .filter(isKnownMarkKey)
      .map((key) => {
        const patch = {spec: {[controllerOf(group).templateField]: {metadata: {[place]: {[key]: null}}}}};
        return {place, key, cost, fix: mayRollOut ? commands.describe([group]) : commands.patch(group, 'merge', patch)};
      }),
  );
}
