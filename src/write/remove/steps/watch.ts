import {clusterKeyOf} from '../../../controllers/groups.js';
import {groupBy} from '../../../util/collections.js';
import {listed, listedWith} from '../../../util/words.js';
import {followUntil, withinTime} from '../../observe.js';
import type {MachineProgress} from '../../progress.js';
import {deedOf} from '../../record.js';
import {type StepHandler, Stop, type WriteRun} from '../../step.js';
import type {Wait, WatchStep} from '../../write-plan.js';
import {changeToMake, hasWrites} from '../removal.js';
import {Verifier} from '../second-look.js';
import type {Removal} from '../types.js';

export const watch: StepHandler<WatchStep> = {
  perform: async ({removals: approved, wait, timeout}, run) => {
    const {session, journal, hooks} = run;
    // One that needed no write was under way before this run began.
    const removals = approved.flatMap((one) => journal.underWay.get(one) ?? (hasWrites(one) ? [] : one));
    const leftToOthers = removals.filter(({request}) => request.noScale);
    hooks.onWritten?.(leftToOthers.flatMap((removal) => changeToMake(removal) ?? []));
    // A name that was gone before the run began has no uid.
    const ours = new Set(removals.flatMap(({named}) => named.map(({uid}) => uid)));
    const machines = (): MachineProgress[] =>
      [...journal.progress.values()].filter(({uid}) => uid === null || ours.has(uid));
    const record = async (those: readonly Removal[]): Promise<void> => {
      for (const removal of those) await run.recorder.record(deedOf(removal));
    };
    await record(removals.filter(({request}) => !request.noScale));
    if (machines().length === 0 && removals.every(({count}) => count.from === count.to))
      return {verdict: wait === 'none' ? 'written' : wait, message: 'There is nothing to remove.'};
    if (wait === 'none')
      return {verdict: 'written', message: `Not waiting to see that ${listedWith(machines(), 'goes', 'go')}.`};

    const followAll = (signal: AbortSignal): Promise<unknown> =>
      Promise.all(
        [...groupBy(removals, ({group}) => clusterKeyOf(group)).values()].map((those) =>
          follow(those, wait, run, signal, machines),
        ),
      );
    if (!(await withinTime(session, timeout, followAll)))
      return {verdict: 'timed-out', message: `Timed out: ${describeWait(machines(), leftToOthers.length > 0)}.`};
    await record(leftToOthers);
    const outcome = wait === 'gone' ? 'gone, and no other Machine went' : 'being deleted, and no other Machine is';
    return {verdict: wait, message: `${listedWith(machines(), 'is', 'are')} ${outcome}.`};
  },
};

/** For one Cluster. Resolves once the named Machines have got that far, and stops as soon as anything else happens in their place. */
async function follow(
  removals: readonly Removal[],
  wait: Exclude<Wait, 'none'>,
  {session, journal, hooks}: WriteRun,
  signal: AbortSignal,
  all: () => MachineProgress[],
): Promise<void> {
  const [first] = removals;
  if (!first) return;
  const verifiers = removals.map((removal) => new Verifier(removal));
  await followUntil(session, first.group, signal, (snapshot, problem) => {
    const machines = journal.observe(
      snapshot,
      removals.flatMap(({named}) => named),
    );
    hooks.onProgress?.(all(), problem);
    const divergence = verifiers.map((verifier) => verifier.divergence(snapshot)).find(Boolean);
    if (divergence) throw new Stop('diverged', divergence);
    return (
      machines.every(({state}) => state === 'gone' || state === wait) &&
      verifiers.every(({isCountSettled}) => isCountSettled)
    );
  });
}

function describeWait(machines: readonly MachineProgress[], noScale: boolean): string {
  const problems = machines.flatMap(({name, state, heldBy, detail, overdue}) => {
    if (state === 'gone') return [];
    if (state === 'waiting') return [`${name} has not been picked yet`];
    return [
      `${name} is ${heldBy ? `${overdue ? 'held up by' : 'waiting for'} ${heldBy}` : 'still being deleted'}${detail ? ` (${detail})` : ''}`,
    ];
  });
  return (
    listed(problems) || (noScale ? 'the count has not been lowered' : 'the new count was not seen to reach the group')
  );
}
