import type {ChangeMarksRequest} from '../actions/mark.js';
import type {MarkPlan} from '../operations/marks/mark-plan.js';
import {markIntent, markResultView, outlookText} from '../output/mark-views.js';
import {findingText} from '../output/prose.js';
import {safe} from '../output/safe-text.js';
import {countWhere} from '../util/collections.js';
import {EXIT, UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import type {CommonFlags, WritingFlags} from './flags.js';
import {WritingCommand} from './writing-command.js';

export abstract class MarkingCommand extends WritingCommand {
  protected async changeMarks(request: ChangeMarksRequest, flags: CommonFlags & WritingFlags): Promise<void> {
    const {changeMarks} = await import('../actions/index.js');
    const {console} = this;
    const opened = await this.openSession(flags);
    const target = 'words' in request.selection ? undefined : request.selection.target;
    const session = {...opened, namespace: await opened.reader.namespaceOf(target, opened.namespace)};
    const intentOf = (plan: MarkPlan): string => safe(markIntent(plan, session.reader.client.connection.description));
    const review = async (plan: MarkPlan): Promise<boolean> => {
      const needsAnswer = plan.risks.length > 0 && !flags.yes;
      if (needsAnswer)
        console.tell(
          `${outlookText({plans: plan.plans, findings: [...plan.findings, ...plan.risks]}, console.stderr, false)}\n`,
        );
      // With --yes there is no question, but what the write sets off must still be said before it.
      if (!needsAnswer) for (const risk of plan.risks) console.tell(findingText(risk, console.stderr));
      console.tell(intentOf(plan));
      if (needsAnswer && !(await this.ask('Go ahead?'))) return false;
      await this.beginWriting();
      return true;
    };
    const result = await changeMarks(session, request, {
      review,
      onDryRun: (plan) => console.tell(intentOf(plan) && `Dry run: ${intentOf(plan)}`),
      onMarks: (done, total) => console.progress.update(`Written ${done} of ${total}...`),
    });
    console.print(markResultView(result, flags.output, console.stdout));

    if (result.verdict === 'done') return;
    if (result.verdict === 'declined') throw this.declined();
    if (result.verdict === 'refused')
      throw new UserError(
        `Refused. ${result.findings.map(({message}) => message).join(' ')}`,
        'Nothing was written. To see which Machine would go, use explain.',
        EXIT.refused,
      );
    const left = countWhere(result.machines, (one) => one.result === 'failed' || one.result === 'not-attempted');
    const cause =
      result.machines.find(({error}) => error)?.error ??
      (result.verdict === 'interrupted' ? 'Interrupted.' : 'The output could not be written.');
    throw new UserError(
      `${left} of ${counted(result.machines.length, 'Machine')} not ${request.operation}ed. ${cause}`,
      result.next ? `To finish: ${result.next}` : '',
      result.verdict === 'interrupted' ? EXIT.interrupted : EXIT.error,
    );
  }
}
