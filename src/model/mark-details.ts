import {formatTime, parseTime} from '../util/time.js';
import {age} from '../util/words.js';
import {HOLD_KEYS, holdNoteOn} from './hold-note.js';
import {LEGACY_MARK, MARK, resemblesMark} from './keys.js';
import {effectiveMarkKeys, type MarkKeys, type MarkRules} from './marks.js';
import {type Machine, MACHINE} from './objects.js';
import {NOTE, noteOn} from './replace-note.js';

export type MetadataMap = 'annotations' | 'labels';

/** RFC 3339, or Go's default format, which the cluster autoscaler writes. */
const LEADING_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(?:Z|([+-]\d\d):?(\d\d))/;

export function markDetails(machine: Machine, key: string, place: MetadataMap = 'annotations'): MarkDetails {
  const value = machine[place][key] ?? '';
  const writer = machine.markWriters[place][key];
  const note = key === NOTE ? noteOn(machine) : HOLD_KEYS.includes(key) ? holdNoteOn(machine) : undefined;
  const [, day, clock = '', offsetHours = '+00', offsetMinutes = '00'] = LEADING_TIME.exec(note?.time ?? value) ?? [];
  const stated = day === undefined ? undefined : parseTime(`${day}T${clock}${offsetHours}:${offsetMinutes}`);
  const time = stated ?? writer?.time;
  return {
    key,
    value,
    author: writer?.manager ?? null,
    time: time === undefined ? null : formatTime(time),
    timeSource: time === undefined ? null : stated === undefined ? 'managedFields' : 'value',
  };
}

export function effectiveMark(machine: Machine, rules: MarkRules): MarkDetails | null {
  const [key] = effectiveMarkKeys(machine, rules);
  return key === undefined ? null : markDetails(machine, key);
}

export function describeMark(mark: MarkDetails | null, now: number): string {
  const bound = mark?.timeSource === 'managedFields' ? 'at least ' : '';
  const when = mark?.time ? ` ${bound}${age(now - Date.parse(mark.time))} ago` : '';
  return `marked${when}${mark?.author ? ` by ${mark.author}` : ''}`;
}

const ASSUMED_MARKS = {selected: 'selected: as if marked', planned: 'will be marked'} as const;

/** A mark that is only assumed has no age and no author, and must not look as if it were there. */
export function describeMarkOn({assumedMark}: Machine, mark: MarkDetails | null, now: number): string {
  return assumedMark ? ASSUMED_MARKS[assumedMark] : describeMark(mark, now);
}

export interface LookAlike {
  readonly place: MetadataMap;
  readonly key: string;
  /** Completes "..., which". */
  readonly problem: string;
}

/** Labels and annotations that look like a mark, but that none of the releases which may be running reads. */
export function lookAlikes(object: Machine, {ofAnyRelease: rules}: MarkKeys): LookAlike[] {
  if (!object.hasMarkLikeKey) return [];
  const labels = Object.keys(object.labels).filter(resemblesMark);
  const annotations = Object.keys(object.annotations).filter(resemblesMark);
  const effective = effectiveMarkKeys(object, rules);
  const problemOf = (key: string): string => {
    if (rules.markKeys.some((one) => one.key === key)) return 'needs a value to count';
    if (object.type !== MACHINE) return 'its controller does not read';
    return key === MARK || key === LEGACY_MARK
      ? 'this release of the controller does not read'
      : 'Cluster API does not read';
  };
  return [
    ...labels.map((key) => ({place: 'labels' as const, key, problem: 'no controller reads'})),
    ...annotations
      .filter((key) => !effective.includes(key))
      .map((key) => ({place: 'annotations' as const, key, problem: problemOf(key)})),
  ];
}

export interface MarkDetails {
  readonly key: string;
  readonly value: string;
  readonly author: string | null;
  readonly time: string | null;
  /** A time from `managedFields` is that of its author's last write: the mark was set then or earlier. */
  readonly timeSource: 'value' | 'managedFields' | null;
}
