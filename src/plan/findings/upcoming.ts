import {withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import type {Group} from '../../model/objects.js';
import {isSoon, soonestFirst} from '../../model/prospects.js';
import {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {groupBy} from '../../util/collections.js';
import {listed} from '../../util/words.js';
import type {PlannedMachine} from '../plan.js';
import {outlookOf} from '../prospects.js';

/** One finding for each cause that takes Machines which the count leaves.  */
export function upcomingFindings({now}: Snapshot, group: Group, machines: readonly PlannedMachine[]): Finding[] {
  const prospects = withFate(machines, 'keep')
    .flatMap(({upcoming}) => upcoming ?? [])
    .sort(soonestFirst(now));
  return [...groupBy(prospects, (one) => `${one.cause} ${one.state === 'held'} ${isSoon(one, now)}`).values()].flatMap(
    ([first, ...others]) => {
      if (!first) return [];
      const all = [first, ...others].map(({machine}) => machine);
      const rest = others.length > 0 ? ` The like holds for ${listed(all.slice(1))}.` : '';
      const message = `Whatever the count, ${first.machine.name} ${outlookOf(first, now)}.${rest}`;
      const isAlarming = isSoon(first, now) && first.state !== 'possible';
      return finding(isAlarming ? 'warning' : 'info', 'upcoming', message, {
        machines: all,
        suggestion: isAlarming ? suggest('upcoming', [group]) : undefined,
      });
    },
  );
}
