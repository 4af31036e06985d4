import {Flags, type Interfaces} from '@oclif/core';
import {findingsText} from '../output/finding-views.js';
import type {RemoveRequest} from '../write/remove/run.js';
import type {WriteResult} from '../write/runner.js';
import type {Session} from '../write/session.js';
import type {RunHooks, Verdict} from '../write/step.js';
import {serialised} from '../output/safe-text.js';
import {removalResultDocument} from '../output/documents/results.js';
import {commandText, notice, sentence, wrapped} from '../output/prose.js';
import {accountOf, describeWrite, plansText, previewText} from '../output/removal-views.js';
import {safe} from '../output/safe-text.js';
import {offer, refusedOn} from '../output/suggestions.js';
import {EXIT, type ExitCode, UserError} from '../util/errors.js';
import {pendingWrites, WAITS, type WritePlan} from '../write/write-plan.js';
import {
  commonFlags,
  drainCheckFlag,
  durationFlag,
  reasonFlag,
  wholeNumberFlag,
  workloadFlags,
  writingFlags,
} from './flags.js';
import {checkWorkloadFlags} from './plan-flags.js';
import {WritingCommand} from './writing-command.js';

const DEFAULT_TIMEOUT = 30 * 60_000;

const FAILURES: Partial<Record<Verdict, ExitCode>> = {
  failed: EXIT.error,
  refused: EXIT.refused,
  diverged: EXIT.diverged,
  'timed-out': EXIT.timedOut,
  interrupted: EXIT.interrupted,
};

export const EXIT_CODES =
  'Exit codes: 0 done, 1 error, 2 wrong usage, 3 refused or declined, 4 the outcome differed from the plan, 5 timed out, 130 interrupted.';

export const deletingFlags = {
  ...commonFlags,
  ...writingFlags,
  ...workloadFlags,
  reason: reasonFlag,
  'drain-check': drainCheckFlag,
  batch: wholeNumberFlag('--batch', 1)({summary: 'Take this many Machines at a time, and wait for each batch.'}),
  'max-deletions': wholeNumberFlag('--max-deletions', 0)({summary: 'Refuse if more Machines than this would go.'}),
  wait: Flags.option({options: WAITS})({
    summary: 'Wait until the Machines are gone, until their deletion has begun, or not at all.',
    default: 'gone',
  }),
  timeout: durationFlag('--timeout')({summary: 'Stop each wait after this long; 0 means never. Default: 30m.'}),
};

type DeletingFlags = Omit<Interfaces.InferredFlags<typeof deletingFlags>, 'json'>;

interface Setting {
  readonly session: Session;
  readonly terms: Pick<
    RemoveRequest,
    'reason' | 'wait' | 'timeout' | 'drainFeed' | 'drainCheck' | 'batch' | 'maxDeletions'
  >;
  readonly hooks: RunHooks;
}

/** What `remove` and `replace` share: how they show a plan, ask, report progress and end. */
export abstract class DeletingCommand extends WritingCommand {
  protected async prepare(flags: DeletingFlags): Promise<Setting> {
    checkWorkloadFlags(flags);
    const {
      reason,
      wait,
      timeout = DEFAULT_TIMEOUT,
      output,
      batch,
      'max-deletions': maxDeletions,
      'drain-check': drainCheck,
    } = flags;
    const [session, {WaitDisplay}] = await Promise.all([this.openSession(flags), import('./wait-display.js')]);
    const drainFeed = drainCheck === 'off' ? undefined : await this.openDrainFeed(flags);
    const {console} = this;
    const display = new WaitDisplay(output ? process.stderr : process.stdout);
    // With -o, stdout is for the result alone.
    const say = (text: string): void => {
      display.keep();
      if (output) console.tell(text);
      else console.print(text);
    };
    const hooks: RunHooks = {
      review: (plan) => this.confirm(plan, flags),
      onDryRun: (plan) => output || console.print(`${previewText(plan, console.stdout)}\n`),
      onWrite: (write) => say(safe(`Done: ${describeWrite(write)}`)),
      onWritten: (changes) => say(changes.map(safe).join('\n')),
      onStatus: (text) => say(safe(text)),
      onNotice: (text) => console.tell(notice('info', text, console.stderr)),
      onSetback: ({message, refusals = []}, snapshot) => {
        for (const line of findingsText(refusals, refusedOn(snapshot), console.stderr)) console.tell(line);
        console.tell(safe(`${message} Still watching the Machines whose count has fallen.`));
      },
      onProgress: (machines, problem) => display.update(machines, problem),
    };
    return {session, terms: {reason, wait, timeout, drainFeed, drainCheck, batch, maxDeletions}, hooks};
  }

  private async confirm(plan: WritePlan, {yes, output}: DeletingFlags): Promise<boolean> {
    const {console} = this;
    const needsAnswer = !yes && pendingWrites(plan).length > 0;
    const isAside = output !== undefined || (needsAnswer && !process.stdout.isTTY);
    if (isAside) console.tell(`${previewText(plan, console.stderr)}\n`);
    else console.print(`${previewText(plan, console.stdout)}\n`);
    if (needsAnswer && !(await this.ask('A deletion cannot be undone. Go ahead?'))) return false;
    await this.beginWriting();
    return true;
  }

  protected conclude(result: WriteResult, {output}: DeletingFlags): void {
    const {verdict, message, refusals, journal} = result;
    const {flags, stderr} = this.console;
    const [next, backOut] = [result.next, journal.backOut].map((one) => offer(one, journal, flags));
    this.console.print(output ? serialised(removalResultDocument(result, flags), output) : this.summary(result));
    if (verdict === 'declined') throw this.declined();
    const exitCode = FAILURES[verdict];
    if (!exitCode) return;
    for (const line of [
      ...findingsText(refusals, refusedOn(journal.snapshot), stderr),
      ...accountOf(result).map((one) => wrapped(one, stderr)),
    ])
      this.console.tell(line);
    if (backOut)
      this.console.tell(
        commandText('The count is still raised, and the old Machines are untouched. To back out:', backOut, stderr),
      );
    const lead = {refused: 'Refused. ', diverged: 'The outcome differs from the plan. '}[verdict as string] ?? '';
    throw new UserError(
      lead + message,
      next ? `${verdict === 'diverged' ? 'See where it stands' : 'To continue'}: ${next}` : '',
      exitCode,
    );
  }

  private summary({verdict, plan, refusals, journal, message}: WriteResult): string {
    const isRefusedOutright = verdict === 'refused' && journal.writes.every(({state}) => state === 'not-done');
    if (isRefusedOutright && plan.operation === 'remove')
      return `${plansText({...plan, refusals}, this.console.stdout)}\n`;
    return verdict === 'declined' || FAILURES[verdict] ? '' : sentence(message, this.console.stdout);
  }
}
