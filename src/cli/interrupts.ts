/** Signals end the process at once, except while a write is under way: then the work is wound down first. */
import {EXIT} from '../util/errors.js';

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
