import {findingsText} from '../output/finding-views.js';
import type {ChangeMarksRequest} from '../write/mark/run.js';
import {isUnfinished} from '../write/mark/steps/write-marks.js';
import {failureOf} from '../output/documents/results.js';
import {markIntent, markResultView, nextScaleDownText} from '../output/mark-views.js';
import {offer} from '../output/suggestions.js';
import {countWhere} from '../util/collections.js';
import {EXIT, UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import type {WritePlan} from '../write/write-plan.js';
import type {CommonFlags, WritingFlags} from './flags.js';
import {WritingCommand} from './writing-command.js';

export abstract class MarkingCommand extends WritingCommand {
  protected async changeMarks(request: ChangeMarksRequest, flags: CommonFlags & WritingFlags): Promise<void> {
    const {changeMarks} = await import('../write/index.js');
    const {console} = this;
    const opened = await this.openSession(flags);
    const target = 'words' in request.selection ? undefined : request.selection.target;
    const session = {...opened, namespace: await opened.reader.namespaceOf(target, opened.namespace)};
    const review = async (plan: WritePlan): Promise<boolean> => {
      const {risks, findings, snapshot} = plan;
      const needsAnswer = risks.length > 0 && !flags.yes;
      // With --yes there is no question, but what the write sets off must still be said before it.
      if (needsAnswer) console.tell(`${nextScaleDownText(plan, [...findings, ...risks], console.stderr)}\n`);
      else console.tell(findingsText(risks, {snapshot}, console.stderr).join('\n'));
      console.tell(markIntent(plan));
      if (needsAnswer && !(await this.ask('Go ahead?'))) return false;
      await this.beginWriting();
      return true;
    };
    const result = await changeMarks(session, request, {
      review,
      onDryRun: (plan) => console.tell(markIntent(plan) && `Dry run: ${markIntent(plan)}`),
      onMarks: (done, total) => console.progress.update(`Written ${done} of ${total}...`),
    });
    console.print(markResultView(result, flags.output, console.stdout));

    if (result.verdict === 'written' || result.verdict === 'dry-run') return;
    if (result.verdict === 'declined') throw this.declined();
    if (result.verdict === 'refused')
      throw new UserError(
        `Refused. ${result.refusals.map(({message}) => message).join(' ')}`,
        'Nothing was written. To see which Machine would go, use explain.',
        EXIT.refused,
      );
    const outcomes = [...result.journal.marks.values()];
    const cause =
      outcomes.map((outcome) => failureOf(outcome, console.flags)).find(Boolean) ??
      (result.verdict === 'interrupted' ? 'Interrupted.' : 'The output could not be written.');
    const next = offer(result.next, result.journal, console.flags);
    throw new UserError(
      `${countWhere(outcomes, isUnfinished)} of ${counted(outcomes.length, 'Machine')} not ${request.operation}ed. ${cause}`,
      next ? `To finish: ${next}` : '',
      result.verdict === 'interrupted' ? EXIT.interrupted : EXIT.error,
    );
  }
}
