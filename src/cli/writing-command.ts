import {isatty} from 'node:tty';
import {EXIT, UserError} from '../util/errors.js';
import type {Session} from '../write/session.js';
import {BaseCommand} from './base-command.js';
import {deferNextInterrupt, outputProblem, whileWaiting} from './endings.js';
import type {CommonFlags, WritingFlags} from './flags.js';

/** What the commands that write have in common: a session, consent, and an orderly stop. */
export abstract class WritingCommand extends BaseCommand {
  private readonly interruption = new AbortController();
  /** Set when consent was needed and there was nobody to ask. */
  private lacksTerminal = false;

  protected async openSession(flags: CommonFlags & WritingFlags): Promise<Session> {
    const reader = await this.connect(flags);
    return {
      reader,
      namespace: flags['all-namespaces'] ? undefined : reader.client.connection.namespace,
      dryRun: flags['dry-run'],

      signal: this.interruption.signal,
    };
  }

  protected async ask(question: string): Promise<boolean> {
    // The question goes to stderr, so that must be in view too.
    this.lacksTerminal = !isatty(0) || !isatty(2);
    if (this.lacksTerminal) return false;
    const {createInterface} = await import('node:readline/promises');
    this.console.progress.clear();
    // The terminal keeps its own line editing, and Ctrl-C stays a signal.
    const prompt = createInterface({input: process.stdin, output: process.stderr, terminal: false});
    const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
    const answer = await whileWaiting(() =>
      Promise.race([prompt.question(`${question} [y/N] `).catch(() => ''), closed]),
    );
    prompt.close();
    return /^y(es)?$/i.test(answer.trim());
  }

  protected declined(): UserError {
    return this.lacksTerminal
      ? new UserError(
          'This needs your consent, and there is no terminal to ask on. Nothing was written.',
          'Read the plan above, then repeat the command with --yes.',
          EXIT.refused,
        )
      : new UserError('Declined. Nothing was written.', '', EXIT.refused);
  }

  /** From here on, Ctrl-C gets a report of what was and was not done, and losing the output no longer ends the run. */
  protected async beginWriting(): Promise<void> {
    const problem = await outputProblem();
    if (problem)
      throw new UserError(
        `The plan could not be shown: ${problem}.`,
        'Send the output somewhere else, and repeat the command.',
      );
    this.isReading = false;
    deferNextInterrupt(() => {
      this.console.tell('Stopping. Press Ctrl-C again to quit at once.');
      this.interruption.abort();
    });
  }
}
