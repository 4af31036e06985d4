import {Flags, type Interfaces} from '@oclif/core';
import {parseSelector} from '../model/parse-selector.js';
import type {ChoiceRequest} from '../operations/choice/choose.js';
import {parseSelection} from '../plan/targets/parse-selection.js';
import {UsageError} from '../util/errors.js';

const several = {multiple: true, multipleNonGreedy: true, delimiter: ','} as const;

/** With any of the first three, the plugin chooses the Machines. */
export const choiceFlags = {
  'balance-by': Flags.string({
    ...several,
    summary: 'Choose Machines so that the rest stay evenly spread over this label. Give zone for the failure domain.',
    helpValue: 'LABEL',
  }),
  keep: Flags.string({
    ...several,
    summary: 'Let the plugin choose the Machines that go, but keep these.',
    helpValue: 'MACHINE,...',
  }),
  'keep-selector': Flags.string({
    summary: 'Let the plugin choose the Machines that go, but keep those with these labels.',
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
