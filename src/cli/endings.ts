/** A signal, a pipe that closes, a full disk or a terminal that hangs up ends the process at once,
 * except while a write is under way: then the work is wound down first. */
import {appendFileSync} from 'node:fs';
import {codeOf, describeFileError, EXIT} from '../util/errors.js';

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

function interrupt(): void {
  if (isWindingDown || !startWindingDown()) process.exit(EXIT.interrupted);
}

/** A terminal that closes can send this more than once, and nobody means "at once" by it. */
function hangUp(): void {
  if (!startWindingDown()) process.exit(EXIT.interrupted);
}

/** A listener runs only between computations, which can take seconds. So at all other times the signal itself ends the process. */
function listen(verb: 'on' | 'off'): void {
  process[verb]('SIGINT', interrupt)[verb]('SIGTERM', interrupt)[verb]('SIGHUP', hangUp);
}

/** For work that mostly waits, for a server or for the user. A signal then ends the process in good order. */
export async function whileWaiting<Value>(work: () => Promise<Value>): Promise<Value> {
  listen('on');
  try {
    return await work();
  } finally {
    // A signal that has just arrived would be lost with its listener.
    await new Promise(setImmediate);
    listen('off');
  }
}

/** Lets the next signal wind the work down. A Ctrl-C or SIGTERM after that ends the process at once. */
export function deferNextInterrupt(handler: () => void): void {
  if (!windDown) listen('on');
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
