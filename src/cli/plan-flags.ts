/** The flags that shape a plan: the choice of Machines, the gates, and the workload cluster. */
import {Flags, type Interfaces} from '@oclif/core';
import {namesNodeLabel, parseSelector} from '../model/selector.js';
import {DUMP_WORKLOAD} from '../model/workload.js';
import type {Gates} from '../plan/gates.js';
import {parseSelection} from '../plan/targets/parse.js';
import {UsageError} from '../util/errors.js';
import type {ChoiceRequest} from '../write/choose/choose.js';
import {type SourceFlags, wholeNumberFlag, type WorkloadFlags} from './flags.js';

const several = {multiple: true, multipleNonGreedy: true, delimiter: ','} as const;

/** With any of the first three, the plugin chooses the Machines. */
export const choiceFlags = {
  'balance-by': Flags.string({
    ...several,
    summary: "Choose so that the rest stay even over this label, over zone, or over a Node's node:KEY.",
    helpValue: 'LABEL',
  }),
  keep: Flags.string({
    ...several,
    summary: 'Let the plugin choose, but keep these.',
    helpValue: 'MACHINE',
  }),
  'keep-selector': Flags.string({
    summary: 'Let the plugin choose, but keep those with these labels.',
    helpValue: 'SELECTOR',
  }),
  'label-columns': Flags.string({
    ...several,
    char: 'L',
    summary: 'Show this label as a column, and how the Machines are spread over its values.',
    helpValue: 'LABEL',
  }),
};

type ChoiceFlags = Omit<Interfaces.InferredFlags<typeof choiceFlags>, 'json'>;

export function preferencesIn(flags: ChoiceFlags): Omit<ChoiceRequest, 'replicas'> {
  const {'balance-by': balanceBy = [], keep = [], 'keep-selector': selector} = flags;
  // An unset shell variable must not pass for no preference.
  if ([...balanceBy, ...keep].includes(''))
    throw new UsageError('--balance-by or --keep is empty.', 'Give it a value, or leave it out.');
  const keepSelector = selector === undefined ? undefined : parseSelector(selector);
  if (selector !== undefined && !keepSelector)
    throw new UsageError(
      `--keep-selector "${selector}" is not a selector.`,
      'Give one such as tier=gold or "rack in (r1,r2)".',
    );
  return {balanceBy, keep: keep.flatMap((word) => parseSelection([word]).words), keepSelector};
}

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

/** Whether any flag that takes labels has one of a Node. */
export function namesNodeLabels(flags: object): boolean {
  const {
    selector,
    'balance-by': balanceBy,
    'keep-selector': kept,
    'label-columns': columns,
  } = flags as Partial<ChoiceFlags & {selector: string}>;
  return [selector, balanceBy, kept, columns].flat().some((text) => text !== undefined && namesNodeLabel(text));
}

export function namesWorkload(flags: WorkloadFlags): boolean {
  return (flags['workload-context'] ?? flags['workload-kubeconfig'] ?? flags['workload-file']) !== undefined;
}

/** Before anything is read. */
export function checkWorkloadFlags(flags: Partial<WorkloadFlags & SourceFlags>): void {
  const {'workload-context': context, 'workload-kubeconfig': kubeconfig, 'workload-file': files, filename} = flags;
  // An unset shell variable must not select the current context.
  if (context === '' || kubeconfig === '')
    throw new UsageError('A --workload flag is empty.', 'Give it a value, or leave it out.');
  if (files && (context ?? kubeconfig))
    throw new UsageError('--workload-file and a live workload cluster are both named.', 'Keep one of them.');
  if (filename && !files)
    throw new UsageError(
      'With -f no cluster is contacted, so this needs a dump of the workload cluster too.',
      `Pass it with --workload-file. Make it there with: ${DUMP_WORKLOAD}`,
    );
  if (filename?.includes('-') && files?.includes('-'))
    throw new UsageError('Only one of -f and --workload-file can be standard input.', 'Save the other to a file.');
}
