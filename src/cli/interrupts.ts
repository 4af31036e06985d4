import {EXIT} from '../util/errors.js';

let onInterrupt: (() => void) | undefined;

export function handleInterrupts(): void {
  const interrupt = (): void => {
    const handler = onInterrupt;
    onInterrupt = undefined;
    if (handler) handler();
    else process.exit(EXIT.interrupted);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
}

/** Lets the next Ctrl-C or SIGTERM wind the work down. The one after that ends the process at once. */
export function deferNextInterrupt(handler: () => void): void {
  onInterrupt = handler;
}
