import {type Finding, finding} from '../../model/findings.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import type {StringMap} from '../../util/json.js';
import {effectiveMark} from './mark-details.js';
import {PLAIN_MARK_RULES} from './marks.js';
import {ALREADY_DELETING, type Entry, PLAIN_PREDICTION, type Prediction} from './prediction.js';

/** For a group that cannot be ranked. Any of its Machines may go. */
export function unranked(
  machines: readonly Machine[],
  why: Pick<Entry, 'reason' | 'standing'>,
  findings: readonly Finding[],
): Prediction {
  const entries = machines.map((machine): Entry => {
    const mark = effectiveMark(machine, PLAIN_MARK_RULES);
    return isDeleting(machine) ? {machine, mark, ...ALREADY_DELETING} : {machine, mark, fate: 'maybe', ...why};
  });
  return {...PLAIN_PREDICTION, entries, isUnknown: true, findings};
}

/** `notes`, by the provider's kind, come from reading its source. None of that was run, so they inform and never rank. */
export function leftToProvider(machines: readonly Machine[], kind: string, notes: StringMap): Prediction {
  const note = Object.hasOwn(notes, kind) ? ` ${notes[kind] ?? ''}` : '';
  const message = `${kind} picks what goes by rules of its own, so there is no prediction.${note}`;
  return unranked(machines, {reason: 'provider-decides', standing: 'the provider decides'}, [
    finding('info', 'provider-decides', message),
  ]);
}
