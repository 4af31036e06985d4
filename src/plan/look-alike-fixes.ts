/** What to offer for a key that resembles a mark. Only one that is known to have meant deletion is ever touched. */
import type {LookAlike, MetadataMap} from '../model/mark-details.js';
import type {MarkKeys} from '../model/marks.js';
import {isMarked} from '../model/marks.js';
import type {Release} from '../controllers/release/detect.js';
import {controllerOf} from '../controllers/registry.js';
import {isKnownMarkKey, isMeantAsMark} from '../model/keys.js';
import type {Group, Machine} from '../model/objects.js';
import {suggest, type Suggestion, suggestKeyRemoval, suggestPatch} from '../model/suggestions.js';
import {releases} from '../util/version.js';

/** Removes the look-alike, and sets a real mark in its place if that is what it asked for. */
export function lookAlikeFix(machines: readonly Machine[], {place, key}: LookAlike, keys: MarkKeys): Suggestion {
  if (!isKnownMarkKey(key)) return suggest('describe', machines);
  const unmarked = machines.filter((one) => isMeantAsMark(key, one[place][key]) && !isMarked(one, keys.ofAnyRelease));
  const canMark = unmarked.length > 0 && keys.ofAnyRelease.markKeys.length > 0;
  return {...suggestKeyRemoval(machines, place, key), next: canMark ? suggest('mark', unmarked) : undefined};
}

export interface TemplateMark {
  readonly place: MetadataMap;
  readonly key: string;
  /** Set where taking it out has a price. */
  readonly cost: string | undefined;
  readonly suggestion: Suggestion;
}

const EDITS_IN_PLACE_SINCE = releases('v1.4.0').from;

export function templateMarks(group: Group, {provider, range}: Release): TemplateMark[] {
  const mayRollOut = provider.ownName === undefined && range.from < EDITS_IN_PLACE_SINCE;
  const cost = mayRollOut
    ? 'Before Cluster API v1.4, taking it out of the template replaces every Machine.'
    : undefined;
  return (['annotations', 'labels'] as const).flatMap((place) =>
    Object.keys(group.templateMetadata[place])
      .filter(isKnownMarkKey)
      .map((key) => {
        const patch = {spec: {[controllerOf(group).templateField]: {metadata: {[place]: {[key]: null}}}}};
        return {
          place,
          key,
          cost,
          suggestion: mayRollOut ? suggest('describe', [group]) : suggestPatch(group, 'merge', patch),
        };
      }),
  );
}
