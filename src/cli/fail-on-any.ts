import {Flags} from '@oclif/core';
import {EXIT, UserError} from '../util/errors.js';
import {counted} from '../util/words.js';

export const failOnAnyFlag = Flags.option({options: ['any'] as const});

/** A gate that had no Machine to check does not pass. */
export function failOnAny(checked: number, listedCount: number, noun: string, where: string): void {
  if (checked === 0)
    throw new UserError(
      `--fail-on found no Machine to check ${where}.`,
      'Check the namespace (-n), the context and any file.',
      EXIT.refused,
    );
  if (listedCount > 0)
    throw new UserError(
      `--fail-on found ${counted(listedCount, noun)}.`,
      'The list above has the details.',
      EXIT.refused,
    );
}
