import type {MarkingRequest} from '../actions/mark.js';
import type {MarkPlan} from '../operations/marks/mark-plan.js';
import {markIntent, markResultView, outlookText} from '../output/mark-views.js';
import {safe} from '../output/safe-text.js';
import {countWhere} from '../util/collections.js';
import {EXIT, UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import type {CommonFlags, WritingFlags} from './flags.js';
import {WritingCommand} from './writing-command.js';

export abstract class MarkingCommand extends WritingCommand {
  protected async changeMarks(order: MarkingRequest, flags: CommonFlags & WritingFlags): Promise<void> {
    const {changeMarks} = await import('../actions/index.js');
    const {console} = this;
    const session = await this.openSession(flags);
    const review = async (plan: MarkPlan): Promise<boolean> => {
      const isReal = session.dryRun === 'none';
      const intent = safe(markIntent(plan, session.namespace, session.reader.client.connection.description));
      const isRisky = isReal && plan.risks.length > 0;
      if (isRisky && !flags.yes)
        console.tell(
          `${outlookText({plans: plan.plans, findings: [...plan.findings, ...plan.risks]}, console.stderr, false)}\n`,
        );
      console.tell(intent && (isReal ? intent : `Dry run: ${intent}`));
      if (isRisky && !flags.yes && !(await this.ask('Go ahead?'))) return false;
      this.beginWriting();
      return true;
    };
    const onProgress = (done: number, total: number): void => console.progress.update(`Written ${done} of ${total}...`);
    const result = await changeMarks(session, order, {review, onProgress});
    console.print(markResultView(result, flags.output, console.stdout));

    if (result.verdict === 'done') return;
    if (result.verdict === 'declined') throw this.declined();
    const left = countWhere(result.machines, (one) => one.result === 'failed' || one.result === 'not-attempted');
    const cause = result.machines.find(({error}) => error)?.error ?? 'Interrupted.';
    throw new UserError(
      `${left} of ${counted(result.machines.length, 'Machine')} not ${order.operation}ed. ${cause}`,
      result.next ? `To finish: ${result.next}` : '',
      result.verdict === 'interrupted' ? EXIT.interrupted : EXIT.error,
    );
  }
}
