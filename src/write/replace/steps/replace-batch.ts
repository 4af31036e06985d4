import {hasReadyNode} from '../../../model/health.js';
import {hasStatus} from '../../../kube/api-errors.js';
import {isDeleting} from '../../../model/objects.js';
import {noteEdit} from '../../mark/annotations.js';
import {begunAmong, methodFor, surgeOf} from '../replacement.js';
import {othersThan} from '../successors.js';
import {namesOf} from '../../../util/collections.js';
import {listed} from '../../../util/words.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import {deleteMachine} from '../../guarded-write.js';
import {rehearsing, type StepHandler} from '../../step.js';
import {writeMarks} from '../../mark/steps/write-marks.js';
import {reread} from '../../observe.js';
import {throwFirstFailure} from '../../remove/steps/mark-victims.js';
import {rehearseCount} from '../../send-count.js';
import {deleteBatch} from './delete.js';
import {surgeBatch} from './surge.js';

export const replaceBatch: StepHandler<ReplaceBatchStep> = {
  rehearse: async ({replacement, machines}, run) => {
    const session = rehearsing(run.session);
    const living = machines.filter((machine) => !isDeleting(machine));
    const mayGo = begunAmong(living);
    const edits = living.map((machine) => noteEdit(machine, null));
    throwFirstFailure(await writeMarks(session, 'mark', edits, {mayGo}));
    if (methodFor(replacement, machines) === 'delete')
      for (const machine of living)
        await deleteMachine(session, machine).catch((error: unknown) => {
          if (!hasStatus(error, 404, 409) || !mayGo.includes(machine)) throw error;
        });
    else if (living.length > 0)
      await rehearseCount(run, surgeOf(replacement, machines).up, replacement.resumed !== undefined);
  },

  perform: async (step, run) => {
    const {replacement, machines, tally, wait} = step;
    const snapshot = await reread(run, {...replacement, named: machines});
    const before = new Set(
      othersThan(snapshot, replacement.group, [])
        .filter(hasReadyNode)
        .map(({uid}) => uid),
    );
    const others = await (methodFor(replacement, machines) === 'surge' ? surgeBatch : deleteBatch)(step, snapshot, run);
    const successors = namesOf(others.filter(({uid}) => !before.has(uid)).slice(-Math.max(machines.length, 1)));
    run.journal.successors.push(...successors);
    const news = [
      ...(machines.length > 0 ? [`${listed(machines)} ${wait === 'gone' ? 'gone' : 'going'}`] : []),
      ...(successors.length > 0 ? [`${listed(successors)} Ready`] : []),
    ];
    if (news.length > 0) run.hooks.onStatus?.(`${tally.done} of ${tally.total}: ${news.join(', ')}`);
  },
};
