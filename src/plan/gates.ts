/** The checks that let a pipeline stop. A gate that had nothing to check, or could not check everything, does not pass. */

import {withFate} from '../model/fates.js';
import {SEVERITIES} from '../model/findings.js';
import {namesOf, sumBy} from '../util/collections.js';
import {EXIT, UserError} from '../util/errors.js';
import {counted, listed, listedWith} from '../util/words.js';
import {blamedIn, type Loss, type Plan, type PlanList} from './plan.js';

export const THRESHOLDS = ['deletes', 'replaces', 'warning', 'error'] as const;

export interface Gates {
  readonly failOn?: (typeof THRESHOLDS)[number] | undefined;
  readonly expected?: 'marked' | readonly string[] | undefined;
  readonly maxDeletions?: number | undefined;
}

/** How much a list of Plans has checked. */
export interface Reach {
  /** Set if it checked nothing: what it lacked, and the next step. */
  readonly lack: readonly [what: string, nextStep: string] | undefined;
  readonly isPartial: boolean;
  /** Something in it may replace Machines that cannot be counted, such as an upgrade of a controller. */
  readonly mayReplace?: boolean;
}

const CHECK_THE_SCOPE = 'Check the namespace (-n), the context and any file.';

const tripped = (message: string, nextStep: string): UserError => new UserError(message, nextStep, EXIT.refused);

export function reachOfPlans({plans}: PlanList): Reach {
  return {
    lack: plans.length === 0 ? ['no group', CHECK_THE_SCOPE] : undefined,
    isPartial: plans.some(({state}) => state.isIncomplete),
  };
}

export function totalLoss({plans}: PlanList): Loss {
  const sumOf = (part: keyof Loss): number => sumBy(plans, ({loss}) => loss[part]);
  return {sure: sumOf('sure'), atMost: sumOf('atMost'), replaced: sumOf('replaced')};
}

/** Throws for the first gate that trips. */
export function checkGates(
  list: PlanList,
  {failOn, expected, maxDeletions}: Gates,
  {lack, isPartial, mayReplace}: Reach = reachOfPlans(list),
): void {
  const flag = expected ? '--expect' : maxDeletions !== undefined ? '--max-deletions' : failOn && '--fail-on';
  if (!flag) return;
  if (lack) throw tripped(`${flag} found ${lack[0]} to check.`, lack[1]);

  const surprise = expected && departsFrom(list.plans, expected);
  if (surprise) throw tripped(`--expect is not met: ${surprise}.`, 'Change the marks or the count first.');

  const {atMost, replaced} = totalLoss(list);
  if (atMost > (maxDeletions ?? Infinity))
    throw tripped(
      `--max-deletions is ${maxDeletions ?? 0}, but ${counted(atMost, 'Machine')} would or might go.`,
      'Go in smaller steps, or raise the limit.',
    );
  if (failOn === 'deletes' || failOn === 'replaces') {
    const lost = atMost + (failOn === 'replaces' ? replaced : 0);
    if (lost > 0)
      throw tripped(
        `--fail-on ${failOn} found ${counted(lost, 'Machine')} that would or might go.`,
        'Review the change before you merge it.',
      );
    if (failOn === 'replaces' && mayReplace)
      throw tripped(
        '--fail-on replaces found an upgrade that might replace Machines.',
        'Read its release notes before you merge it.',
      );
  } else if (failOn) {
    const codes = [...list.findings, ...list.plans.flatMap(({findings}) => findings)]
      .filter(({severity}) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(failOn))
      .map(({code}) => code);
    if (codes.length > 0)
      throw tripped(`--fail-on found ${listed([...new Set(codes)])}.`, 'The findings say what to do.');
  }
  if (isPartial) throw partlyChecked();
}

export function partlyChecked(): UserError {
  return tripped('The check fails, because part of it could not be checked.', 'The findings say what is missing.');
}

/** For `--fail-on any` of a listing. `checked` is the number of Machines that were looked at. */
export function failOnAny(checked: number, found: number, noun: string, where: string): void {
  if (checked === 0) throw tripped(`--fail-on found no Machine to check ${where}.`, CHECK_THE_SCOPE);
  if (found > 0) throw tripped(`--fail-on found ${counted(found, noun)}.`, 'The list above has the details.');
}

/** Says how, unless exactly the expected Machines go: each is `delete` or `deleting`, and no other is `delete` or `maybe`. */
export function departsFrom(plans: readonly Plan[], expected: 'marked' | readonly string[]): string | undefined {
  if (
    plans.some(({certainty, machines, loss}) => certainty === 'unknown' || (machines.length === 0 && loss.atMost > 0))
  )
    return 'there is no prediction for this group';
  const machines = plans.flatMap((plan) => plan.machines);
  const names = new Set(expected === 'marked' ? namesOf(machines.filter(({mark}) => mark)) : expected);
  const members = new Set(namesOf(machines));
  const doomed = new Set(plans.flatMap((plan) => (plan.state.isDoomed ? withFate(plan.machines, 'later') : [])));
  const named = machines.filter(({name}) => names.has(name));
  const others = blamedIn({machines}).filter(({name}) => !names.has(name));
  const scope = plans[0] && plans[0].subject !== 'change' ? 'this group' : 'any group that the change touches';
  const cases = [
    [[...names].filter((name) => !members.has(name)), `is not in ${scope}`, `are not in ${scope}`],
    [withFate(named, 'later', 'keep').filter((one) => !doomed.has(one)), 'would stay', 'would stay'],
    [withFate(named, 'maybe'), 'might stay', 'might stay'],
    [others.filter((one) => doomed.has(one)), 'would go with the whole group', 'would go with the whole group'],
    [withFate(others, 'delete'), 'would go too', 'would go too'],
    [withFate(others, 'maybe'), 'might go too', 'might go too'],
  ] as const;
  const problems = cases
    .filter(([those]) => those.length > 0)
    .map(([those, one, many]) => listedWith(those, one, many));
  return problems.length > 0 ? problems.join('; ') : undefined;
}
