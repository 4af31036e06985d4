import {Flags} from '@oclif/core';
import {UsageError} from '../util/errors.js';
import {wholeNumberFlag} from './flags.js';

export const gateFlags = {
  'max-deletions': wholeNumberFlag(
    '--max-deletions',
    0,
  )({summary: 'Exit 3 if more Machines than this would or might go.'}),
  expect: Flags.string({summary: 'Exit 3 unless exactly these Machines would go.', helpValue: 'marked|NAME,...'}),
};

/** Takes names as `-o name` prints them too. */
export function parseExpectation(text: string): 'marked' | string[] {
  if (text === 'marked') return text;
  const names = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((name) => name.replace(/^.*\//, ''));
  if (names.length > 0) return names;
  throw new UsageError('--expect names no Machine.', 'Give "marked", or Machine names separated by commas.');
}
