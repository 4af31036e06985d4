import {markDetails} from '../../controllers/common/mark-details.js';
import {type Finding, finding} from '../../model/findings.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggestInEach} from '../../model/suggestions.js';
import {ageOfMark} from '../../plan/default-count.js';
import {listed} from '../../util/words.js';
import type {MarkEdit} from './edits.js';

/** The Machines on which everything that these edits would remove is known to be at least that old. */
export function staleAmong(
  snapshot: Snapshot,
  unmarks: readonly MarkEdit[],
  olderThan: number,
): {machines: Machine[]; spared: Finding[]} {
  const {now} = snapshot;
  const aged = unmarks
    .filter(({machine}) => !isDeleting(machine))
    .map(({machine, annotations}) => ({
      machine,
      ages: Object.keys(annotations).map((key) => ageOfMark(markDetails(machine, key), now)),
    }));
  const undated = aged.filter(({ages}) => ages.includes(undefined)).map(({machine}) => machine);
  const message = `The age of the mark on ${listed(undated)} is not known, so that was left alone. If it is stale, unmark it by name.`;
  return {
    machines: aged
      .filter(({ages}) => ages.every((one) => one !== undefined && one >= olderThan))
      .map(({machine}) => machine),
    spared:
      undated.length > 0
        ? [
            finding('warning', 'unused-mark', message, {
              machines: undated,
              suggestion: suggestInEach('unmark', undated),
            }),
          ]
        : [],
  };
}
