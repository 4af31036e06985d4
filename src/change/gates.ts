/** The checks that let a pipeline stop on a change. */

import {hasFinding} from '../model/findings.js';
import {departsFrom, findingsFrom} from '../plan/gates.js';
import {sumBy} from '../util/collections.js';
import {EXIT, UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import type {ChangeList} from './types.js';

export const DIFF_THRESHOLDS = ['deletes', 'replaces', 'warning', 'error'] as const;

export interface DiffGates {
  readonly failOn?: (typeof DIFF_THRESHOLDS)[number] | undefined;
  readonly expected?: 'marked' | readonly string[] | undefined;
  readonly maxDeletions?: number | undefined;
  readonly allowsEmpty: boolean;
}

export function totalOf({items}: Pick<ChangeList, 'items'>, what: 'deletes' | 'mayDelete' | 'replaces'): number {
  return sumBy(items, ({change}) => change[what]);
}

const tripped = (message: string, nextStep: string): UserError => new UserError(message, nextStep, EXIT.refused);

export function checkGates(list: ChangeList, {failOn, expected, maxDeletions, allowsEmpty}: DiffGates): void {
  if ((failOn ?? expected ?? maxDeletions) === undefined) return;
  const {objects, isPartial, unknownNamespaces} = list.diff;
  if (!allowsEmpty && (objects === 0 || unknownNamespaces))
    throw tripped(
      'The check fails, because the manifests gave it nothing to check.',
      'Check the files and the namespace. If that is as it should be, pass --allow-empty.',
    );
  const going = totalOf(list, 'deletes') + totalOf(list, 'mayDelete');
  const surprise = expected && departsFrom(asOnePlan(list), expected);
  if (surprise)
    throw tripped(`--expect is not met: ${surprise}.`, 'Change the marks or the manifests before you merge.');
  if (going > (maxDeletions ?? Infinity))
    throw tripped(
      `--max-deletions is ${maxDeletions ?? 0}, but ${counted(going, 'Machine')} would or might go.`,
      'Make the change in smaller steps, or raise the limit.',
    );
  const lost = going + (failOn === 'replaces' ? totalOf(list, 'replaces') : 0);
  if ((failOn === 'deletes' || failOn === 'replaces') && lost > 0)
    throw tripped(
      `--fail-on ${failOn} found ${counted(lost, 'Machine')} that would or might go.`,
      'Review the change before you merge it.',
    );
  const alarm = (failOn === 'warning' || failOn === 'error') && findingsFrom(list, failOn);
  if (alarm) throw tripped(`--fail-on ${alarm}.`, 'The findings say what to do.');
  if (isPartial || list.items.some((plan) => hasFinding(plan, 'incomplete')))
    throw tripped(
      'The check fails, because part of the change could not be checked.',
      'The findings say what is missing.',
    );
}

function asOnePlan({items}: ChangeList): Parameters<typeof departsFrom>[0] {
  const isOpen = items.some(({certainty}) => certainty === 'unknown');
  return {
    certainty: isOpen ? 'unknown' : 'exact',
    machines: items.flatMap(({machines}) => machines),
    findings: [],
    scope: 'any group that the change touches',
  };
}
