import {join} from 'shlex';

/** A command to paste. Every word is quoted as needed, so that text from a cluster cannot run. */
export function shellCommand(...words: readonly (string | number)[]): string {
  return join(words.map(String));
}

export const PLUGIN = ['kubectl', 'capi-scaledown'] as const;
