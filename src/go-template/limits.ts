/** The ways in which a template gives no text, and the bounds on its work. No message holds a value or a part of a template. */

/** Go fails too. `isRefused`: already when it parses the template. The message completes "it ...". */
export class TemplateFailure extends Error {
  constructor(
    message: string,
    readonly isRefused = false,
  ) {
    super(message);
  }
}

/** Go may well give a text, but this interpreter cannot be sure which. The message completes "it ...". */
export class NotRendered extends Error {}

export class OverLimit extends NotRendered {}

export function unsupported(what: string): never {
  throw new NotRendered(`uses ${what}, which the plugin does not render`);
}

export function fail(cause: string): never {
  throw new TemplateFailure(cause);
}

/** The largest public classes take a few thousand. */
export const MAX_STEPS = 200_000;
/** An object holds little more than this. */
export const MAX_TEXT = 1024 * 1024;
export const MAX_NESTING = 50;
const CHARACTERS_PER_STEP = 32;

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new OverLimit(`nests more than ${MAX_NESTING} levels deep, which is the limit`);
}

/** Counts work, never time, so that the answer is the same on every machine. */
export class Allowance {
  private left = MAX_STEPS;

  spend(steps = 1): void {
    this.left -= steps;
    if (this.left < 0) throw new OverLimit(`takes more than ${MAX_STEPS} steps, which is the limit`);
  }

  /** Call it before a text of this length is made. */
  spendOnText(length: number): void {
    if (length > MAX_TEXT) throw new OverLimit('makes more than 1 MiB of text, which is the limit');
    this.spend(length / CHARACTERS_PER_STEP);
  }
}
