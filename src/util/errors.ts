export const EXIT = {
  done: 0,
  error: 1,
  usage: 2,
  refused: 3,
  diverged: 4,
  timedOut: 5,
  interrupted: 130,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** An expected stop. It is shown as a cause and a next step, never with a stack trace. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly nextStep: string,
    readonly exitCode: ExitCode = EXIT.error,
  ) {
    super(message);
  }
}

export class UsageError extends UserError {
  constructor(message: string, nextStep: string) {
    super(message, nextStep, EXIT.usage);
  }
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}

/** `ENOENT: no such file or directory, open 'x'` becomes `no such file or directory`. */
export function describeFileError(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]+),.*$/s, '$1');
}
