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
    summary: "Choose so that this label's values stay even; zone is the failure domain.",
    helpValue: 'LABEL',
  }),
  keep: Flags.string({...several, summary: 'Choose, but never these Machines.', helpValue: 'MACHINE,...'}),
  'keep-selector': Flags.string({summary: 'Choose, but never the Machines with these labels.', helpValue: 'SELECTOR'}),
  'label-columns': Flags.string({
    ...several,
    char: 'L',
    summary: 'Show this label as a column, with its spread.',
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
