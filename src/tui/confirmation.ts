/** What a writing key would do, planned by the same code as the command of that name. */

import {clusterKeyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import {describeForecast} from '../drain/words.js';
import {bearsOnWrite, finding, type Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {BOOKMARK_NOTICE, describeMethod, wayLines} from '../output/removal-views.js';
import {nextStepOf} from '../output/suggestions.js';
import {describeGoing} from '../plan/going.js';
import type {Plan} from '../plan/plan.js';
import {UserError} from '../util/errors.js';
import {listed, listedWith} from '../util/words.js';
import {checkDrains} from '../write/drain-check.js';
import {planMarks} from '../write/mark/plan.js';
import {planRemove} from '../write/remove/plan.js';
import type {RemovalRequest} from '../write/remove/types.js';
import {planReplace} from '../write/replace/plan.js';
import type {ReplacementRequest} from '../write/replace/replacement.js';
import {resumeStateOfNamed} from '../write/replace/resume.js';
import {
  fingerprint,
  type Operation,
  replacementsIn,
  type Waiting,
  type WritePlan,
  writePlan,
} from '../write/write-plan.js';
import type {Backend} from './backend.js';

/** Undefined if forecasts are off. */
export type Forecasting = Forecaster | 'loading' | undefined;

export interface WriteRequest {
  readonly operation: Operation;
  readonly noSurge: boolean;
  readonly reason: string | undefined;
  readonly namespace: string;
  /** Known once a first attempt has had the server try the deletion. */
  readonly deletionRefusal?: string | undefined;
  readonly machines: readonly Machine[];
}

/** The terms of the commands. The TUI waits for as long as it is open. */
export function termsOf(
  {reason, noSurge, deletionRefusal}: WriteRequest,
  {flags, drainCheck}: Backend,
): RemovalRequest & ReplacementRequest & Waiting {
  return {
    allow: flags.allow ?? [],
    reason,
    noSurge,
    deletionRefusal,
    drainCheck,
    noScale: false,
    wait: 'gone',
    timeout: undefined,
  };
}

export function planRequest(
  snapshot: Snapshot,
  request: WriteRequest,
  backend: Backend,
  forecaster: Forecasting,
): WritePlan {
  const {operation, reason} = request;
  const refused = (message: string): WritePlan =>
    writePlan({
      operation,
      snapshot,
      named: request.machines,
      plans: [],
      steps: [],
      refusals: [finding('error', 'changed', message)],
    });

  const lost = request.machines.filter((machine) => !snapshot.find(machine));
  if (lost.length > 0) return refused(`${listed(lost)} no longer exists.`);
  const machines = request.machines.flatMap((machine) => snapshot.find(machine) ?? []);
  const terms = termsOf(request, backend);
  try {
    if (operation === 'mark' || operation === 'unmark') return planMarks(snapshot, machines, {operation, reason});
    const plan =
      operation === 'remove'
        ? planRemove(snapshot, machines, terms)
        : planReplace(snapshot, resumeStateOfNamed(snapshot, machines), terms);
    if (!(forecaster instanceof Forecaster)) return plan;
    return checkDrains(plan, new Map(machines.map((machine) => [clusterKeyOf(machine), forecaster])), terms);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return refused(`${error.message} ${nextStepOf(error, backend.flags)}`);
  }
}

export function takesReason({operation, refusals}: WritePlan): boolean {
  return operation !== 'unmark' && refusals.length === 0;
}

/** What could stop someone: the refusals, or else what needs attention. */
export function alarmsOf({operation, refusals, risks, findings, plans}: WritePlan): readonly Finding[] {
  if (refusals.length > 0) return refusals;
  const deletes = operation === 'remove' || operation === 'replace';
  return [...risks, ...findings, ...(deletes ? plans.flatMap((plan) => plan.findings.filter(bearsOnWrite)) : [])];
}

/** A forecast can arrive after the question was put. If it brings a warning, the question is put again. */
export function isAgreedTo(now: WritePlan, shown: WritePlan): boolean {
  const alarms = (plan: WritePlan): string[] => alarmsOf(plan).map(({code, machines}) => `${code} ${machines.join()}`);
  const known = alarms(shown);
  return (
    fingerprint(now) === fingerprint(shown) &&
    now.refusals.length === shown.refusals.length &&
    alarms(now).every((alarm) => known.includes(alarm))
  );
}

export function outcomeLines(plan: WritePlan, forecaster: Forecasting): string[] {
  const {operation, plans} = plan;
  const outcome = (one: Plan): string =>
    `${targetName(one.group)} from ${one.replicas.current} to ${one.replicas.desired}: ${describeGoing(one) || 'no Machine would go'}.`;
  if (plan.refusals.length > 0) return [];
  if (operation === 'mark' || operation === 'unmark')
    return plans.map((one) => `At the next scale-down, ${outcome(one)}`);

  const outcomes =
    operation === 'remove'
      ? plans.map(outcome)
      : replacementsIn(plan).map(
          (one) =>
            `${targetName(one.group)} stays at ${one.replicas}, and ${listedWith(one.named, 'is', 'are')} replaced: ${describeMethod(one)}.`,
        );
  return [
    ...outcomes.map((line) => `${line} A deletion cannot be undone.`),
    ...wayLines(plan),
    ...(forecaster === 'loading' ? ['The drain forecast is still being read.'] : drainLines(plans)),
    ...(operation === 'replace' ? [BOOKMARK_NOTICE] : []),
  ];
}

/** A drain that is blocked or was not checked is among the alarms. */
function drainLines(plans: readonly Plan[]): string[] {
  return plans
    .flatMap(({machines}) => machines)
    .flatMap(({name, drain}) =>
      drain && drain.verdict !== 'blocked' && !drain.blockers.some(({code}) => code === 'not-checked')
        ? describeForecast(name, drain)
        : [],
    );
}
