/** A signal, a pipe that closes, a full disk or a terminal that hangs up ends the process at once,
 * except while a write is under way: then the work is wound down first. */
import {EXIT} from '../util/errors.js';
import {appendFileSync} from 'node:fs';
import {codeOf, describeFileError} from '../util/errors.js';

let windDown: (() => void) | undefined;
let isWindingDown = false;

/** False if there is nothing to wind down. */
export function startWindingDown(): boolean {
  if (windDown && !isWindingDown) {
    isWindingDown = true;
    windDown();
  }
  return isWindingDown;
}

export function handleInterrupts(): void {
  const interrupt = (): void => {
    if (isWindingDown || !startWindingDown()) process.exit(EXIT.interrupted);
  };
  // A terminal that closes can send this more than once, and nobody means "at once" by it.
  const hangUp = (): void => {
    if (!startWindingDown()) process.exit(EXIT.interrupted);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt).on('SIGHUP', hangUp);
}

/** Lets the next signal wind the work down. A Ctrl-C or SIGTERM after that ends the process at once. */
export function deferNextInterrupt(handler: () => void): void {
  windDown = handler;
}

const failures = new Map<NodeJS.WriteStream, unknown>();

export function surviveLostOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    // oclif's own listener throws.
    stream.removeAllListeners('error').on('error', (error) => failures.has(stream) || failures.set(stream, error));
  }
}

export function writeOut(stream: NodeJS.WriteStream, text: string): void {
  stream.write(text, (error) => {
    if (error && stream === process.stderr) writeToTerminal(text);
  });
}

/** Ctrl-C also ends a `tee` behind the plugin, and the report should still reach whoever pressed it. */
function writeToTerminal(text: string): void {
  try {
    appendFileSync('/dev/tty', text, {flag: 'r+'});
  } catch {
    // There is no terminal either.
  }
}

/** Why what was written so far has not all arrived. A reader that has seen enough, such as `head`, is no problem. */
export async function outputProblem(): Promise<string | undefined> {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  await new Promise(setImmediate);
  const failure = [...failures.values()].find((error) => codeOf(error) !== 'EPIPE');
  return failure === undefined ? undefined : describeFileError(failure);
}
