import {whyMarksAreIgnored} from '../../controllers/groups.js';
import {withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {isDeleting, uidsOf} from '../../model/objects.js';
import {suggest} from '../../model/suggestions.js';
import {departsFrom} from '../../plan/gates.js';
import {describeGoing} from '../../plan/going.js';
import {counted, listed} from '../../util/words.js';
import type {Removal} from './removal.js';

export function wrongVictims({group, named, plan, count}: Removal): Finding[] {
  const uids = uidsOf(named);
  // In v0.3 a deleting Machine is not counted, and so is in no plan.
  const expected = named.filter((machine) => !isDeleting(machine)).map(({name}) => name);
  if (plan.certainty === 'unknown') return [finding('error', 'wrong-machines', 'Any of its Machines might go.')];
  if (!departsFrom([plan], expected)) return [];

  const others = withFate(plan.machines, 'delete', 'maybe').filter(({uid}) => !uids.has(uid));
  const staying = withFate(plan.machines, 'maybe', 'later', 'keep').filter(({uid}) => uids.has(uid));
  const stays =
    staying.length > 0 ? `${listed(staying)} ${withFate(staying, 'maybe').length > 0 ? 'might' : 'would'} stay` : '';
  // A rollout's surge can make up for the named Machine, so that the count itself takes nobody. The first in line goes next.
  const first = others.length > 0 ? undefined : plan.machines.find(({fate}) => fate !== 'deleting');
  const nextInRollout = first?.fate === 'later' && !uids.has(first.uid) && !plan.state.isDoomed ? first : undefined;
  const replaced = nextInRollout
    ? `${nextInRollout.name} is the next that the rollout or a lower count would take`
    : '';
  const outcome =
    [describeGoing(plan, uids), stays, replaced].filter(Boolean).join(', and ') ||
    'the Machines that go are not exactly those named';
  const parked = others.flatMap(({mark, machine}) => (mark ? machine : []));
  const isHealthAhead = others.some(({reason}) => ['unhealthy', 'remediation', 'age-saturated'].includes(reason));
  let wayForward = others.length > 0 ? 'Name those too, or wait until that has changed.' : '';
  if (isHealthAhead) wayForward = 'Remove or repair those first, or name them too.';
  if (parked.length > 0) wayForward = `The mark on ${listed(parked)} was left alone. If it is stale, unmark it first.`;
  const ignoring = whyMarksAreIgnored(group);
  if (ignoring) wayForward = `${ignoring} Only the Machines that it picks itself can be removed.`;
  if (plan.state.dependsOnRelease)
    wayForward += plan.release.provider.ownName
      ? ' It depends on the release, which could not be read.'
      : ' It depends on the release, which --capi-version would state.';
  const suggestion = parked.length > 0 ? suggest('unmark', parked) : suggest('explain', [group], {replicas: count.to});
  return [
    finding('error', 'wrong-machines', `At ${counted(count.to, 'replica')}, ${outcome}. ${wayForward}`.trim(), {
      machines: [...others, ...(nextInRollout ? [nextInRollout] : []), ...staying],
      suggestion,
    }),
  ];
}
