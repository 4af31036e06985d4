import {Flags} from '@oclif/core';
import type {Gates} from '../plan/gates.js';
import {UsageError} from '../util/errors.js';
import {wholeNumberFlag} from './flags.js';

export const failOnAnyFlag = Flags.option({options: ['any'] as const});

export const gateFlags = {
  'max-deletions': wholeNumberFlag(
    '--max-deletions',
    0,
  )({summary: 'Exit 3 if more Machines than this would or might go.'}),
  expect: Flags.string({summary: 'Exit 3 unless exactly these Machines would go.', helpValue: 'marked|NAME,...'}),
};

export function gatesIn(flags: {expect?: string; 'max-deletions'?: number; 'fail-on'?: Gates['failOn']}): Gates {
  const {expect, 'max-deletions': maxDeletions, 'fail-on': failOn} = flags;
  return {failOn, maxDeletions, expected: expect === undefined ? undefined : parseExpectation(expect)};
}

/** Takes names as `-o name` prints them too. */
function parseExpectation(text: string): 'marked' | string[] {
  if (text === 'marked') return text;
  const names = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((name) => name.replace(/^.*\//, ''));
  if (names.length > 0) return names;
  throw new UsageError('--expect names no Machine.', 'Give "marked", or Machine names separated by commas.');
}
