import {stripVTControlCharacters} from 'node:util';
import {Errors} from '@oclif/core';
import {commandText, notice, sentence} from '../output/prose.js';
import {safe} from '../output/safe-text.js';
import {EXIT, messageOf, UsageError, UserError, type ExitCode} from '../util/errors.js';
import {Console} from './console.js';
import {startWindingDown} from './endings.js';

/** The one place where a failure becomes text and an exit code. */
export function reportError(error: unknown, commandName?: string): ExitCode {
  const console = new Console();
  const {message, nextStep, exitCode} = asUserError(error, commandName);
  console.tell(notice('error', message, console.stderr));
  // A command at the end has to stay fit for pasting.
  const [advice = '', command] = nextStep.split(/(?<=:) (?=kubectl )/, 2);
  if (command === undefined) console.tell(sentence(advice, console.stderr, '  '));
  else console.tell(commandText(advice, nextStep.slice(advice.length + 1), console.stderr, '  '));
  if (process.env.CAPI_SCALEDOWN_DEBUG && error instanceof Error)
    console.tell(error.stack?.split('\n').map(safe).join('\n') ?? '');
  return exitCode;
}

/** An error outside any command's own flow is reported last of all, once writes are wound down and the TUI has given the screen back. */
export function handleStrayErrors(): void {
  let isFirst = true;
  const stop = (error: unknown): void => {
    if (isFirst) process.once('exit', () => (process.exitCode = reportError(error)));
    isFirst = false;
    if (!startWindingDown()) process.exit(EXIT.error);
  };
  process.on('uncaughtException', stop).on('unhandledRejection', stop);
}

function asUserError(error: unknown, commandName = 'COMMAND'): UserError {
  // oclif wraps what a flag's parser throws in text of its own.
  const message = stripVTControlCharacters(messageOf(error))
    .replace(/^Parsing --\S+ \n\t/, '')
    .replace(/\nSee more help with --help$/, '');
  if (error instanceof UsageError)
    return new UsageError(error.message.startsWith('Parsing --') ? message : error.message, error.nextStep);
  if (error instanceof UserError) return error;
  if (error instanceof Errors.CLIError)
    return new UsageError(message.replaceAll(/\s*\n\s*/g, ' '), `See kubectl capi-scaledown ${commandName} --help.`);
  return new UserError(
    `Unexpected failure: ${message}`,
    'This is a bug in the plugin. CAPI_SCALEDOWN_DEBUG=1 shows where it happened.',
    EXIT.error,
  );
}
