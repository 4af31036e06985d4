/** What a writing key would do, planned by the same code as the command of that name. */
import {commandsFor} from '../advice/commands.js';
import {finding} from '../advice/finding.js';
import {familyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import {describeForecast} from '../drain/words.js';
import type {Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {essenceOfMarks, essenceOfRemoval, essenceOfReplacement} from '../operations/consent.js';
import {isWrite} from '../operations/marks/edits.js';
import {planMarks} from '../operations/marks/mark-plan.js';
import {withDrainCheck, withReplacementDrainCheck} from '../operations/removal/drain-check.js';
import {planRemoval} from '../operations/removal/removal-plan.js';
import {describeWrite, writesOfRemoval} from '../operations/removal/writes.js';
import {assignmentOfNamed} from '../operations/replacement/errand.js';
import {planReplacement} from '../operations/replacement/replacement-plan.js';
import {writesOfReplacement} from '../operations/replacement/replacement.js';
import {BOOKMARK_NOTICE, describeMethod} from '../output/removal-views.js';
import {describeGoing} from '../plan/going.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan} from '../plan/types.js';
import {UserError} from '../util/errors.js';
import {listed, listedWith} from '../util/words.js';
import {type Backend, removalRequest} from './backend.js';

/** Undefined if forecasts are off. */
export type Forecasting = Forecaster | 'loading' | undefined;

export interface WriteRequest {
  readonly operation: 'mark' | 'unmark' | 'remove' | 'replace';
  readonly noSurge: boolean;
  readonly reason: string | undefined;
  readonly namespace: string;
  readonly machines: readonly Machine[];
}

export interface Proposal extends WriteRequest {
  readonly writes: readonly string[];
  readonly outcomes: readonly string[];
  readonly findings: readonly Finding[];
  readonly isRefused: boolean;
  readonly command: string;
  /** Changes whenever the user has to be asked again. */
  readonly essence: string;
}

export function propose(snapshot: Snapshot, request: WriteRequest, given: Backend, forecaster?: Forecasting): Proposal {
  const {operation, namespace, reason, noSurge} = request;
  const backend = {...given, reason};
  const command = commandsFor(snapshot, {namespace})
    .with({reason, 'no-surge': noSurge})
    .write(operation, request.machines);
  const refusal = (message: string): Proposal => ({
    ...request,
    command,
    writes: [],
    outcomes: [],
    findings: [finding('error', 'changed', message)],
    isRefused: true,
    essence: message,
  });

  const lost = request.machines.filter((machine) => !snapshot.find(machine));
  if (lost.length > 0) return refusal(`${listed(lost)} no longer exists.`);
  const machines = request.machines.flatMap((machine) => snapshot.find(machine) ?? []);
  try {
    return {
      ...request,
      command,
      ...(operation === 'remove'
        ? removal(snapshot, machines, backend, forecaster)
        : operation === 'replace'
          ? replacement(snapshot, machines, {...backend, noSurge}, forecaster)
          : marking(snapshot, machines, operation, backend)),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return refusal(`${error.message} ${error.nextStep}`);
  }
}

export function takesReason({operation, isRefused}: Proposal): boolean {
  return operation !== 'unmark' && !isRefused;
}

/** A forecast can arrive after the question was put. If it brings a warning, the question is put again. */
export function isAgreedTo(now: Proposal, shown: Proposal): boolean {
  const alarms = ({findings}: Proposal): string[] => findings.map(({code, machines}) => `${code} ${machines.join()}`);
  return (
    now.essence === shown.essence &&
    now.isRefused === shown.isRefused &&
    alarms(now).every((alarm) => alarms(shown).includes(alarm))
  );
}

type Planned = Omit<Proposal, keyof WriteRequest | 'command'>;

function outcomeOf(plan: Plan): string {
  const {current, desired} = plan.replicas;
  return `${targetNameOf(plan.target)} from ${current} to ${desired}: ${describeGoing(plan) || 'no Machine would go'}.`;
}

const alarming = (plans: readonly Plan[]): Finding[] =>
  plans.flatMap(({findings}) => findings).filter(({severity}) => severity !== 'info');

function marking(
  snapshot: Snapshot,
  machines: readonly Machine[],
  operation: 'mark' | 'unmark',
  {reason}: Backend,
): Planned {
  const plan = planMarks(snapshot, machines, {operation, reason});
  if (plan.refusals.length > 0)
    return {writes: [], outcomes: [], findings: plan.refusals, isRefused: true, essence: 'refused'};
  return {
    writes: plan.edits.filter(isWrite).map(({machine}) => `${operation} machine/${machine.name}`),
    outcomes: plan.plans.map((one) => `At the next scale-down, ${outcomeOf(one)}`),
    findings: [...plan.risks, ...plan.findings],
    isRefused: false,
    essence: essenceOfMarks(plan),
  };
}

function removal(snapshot: Snapshot, machines: readonly Machine[], backend: Backend, forecaster: Forecasting): Planned {
  const guarded = planRemoval(snapshot, machines, removalRequest(backend));
  const isForecast = forecaster instanceof Forecaster && guarded.refusals.length === 0;
  const plan = isForecast
    ? withDrainCheck(
        guarded,
        snapshot,
        new Map(machines.map((machine) => [familyOf(machine), forecaster])),
        backend.drainCheck ?? 'warn',
      )
    : guarded;
  const plans = plan.groups.map((group) => group.plan);
  const isRefused = plan.refusals.length > 0;
  return {
    writes: isRefused ? [] : plan.groups.flatMap(writesOfRemoval).map(describeWrite),
    outcomes: isRefused
      ? []
      : [...plans.map((one) => `${outcomeOf(one)} A deletion cannot be undone.`), ...drainOutcomes(plans, forecaster)],
    findings: isRefused ? plan.refusals : alarming(plans),
    isRefused,
    essence: essenceOfRemoval(guarded),
  };
}

function replacement(
  snapshot: Snapshot,
  machines: readonly Machine[],
  backend: Backend & {readonly noSurge: boolean},
  forecaster: Forecasting,
): Planned {
  const guarded = planReplacement(snapshot, assignmentOfNamed(snapshot, machines), {
    ...removalRequest(backend),
    noSurge: backend.noSurge,
  });
  const plan =
    forecaster instanceof Forecaster && guarded.refusals.length === 0
      ? withReplacementDrainCheck(
          guarded,
          new Map(machines.map((machine) => [familyOf(machine), forecaster])),
          backend.drainCheck ?? 'warn',
        )
      : guarded;
  const essence = essenceOfReplacement(guarded);
  if (plan.refusals.length > 0) return {writes: [], outcomes: [], findings: plan.refusals, isRefused: true, essence};
  const plans = plan.groups.map((group) => group.plan);
  return {
    writes: writesOfReplacement(plan).map(describeWrite),
    outcomes: [
      ...plan.groups.map(
        (one) =>
          `${targetName(one.group)} stays at ${one.replicas}, and ${listedWith(one.named, 'is', 'are')} replaced: ${describeMethod(one)}. A deletion cannot be undone.`,
      ),
      ...drainOutcomes(plans, forecaster),
      BOOKMARK_NOTICE,
    ],
    findings: alarming(plans),
    isRefused: false,
    essence,
  };
}

/** A drain that is blocked or was not checked is among the findings. */
function drainOutcomes(plans: readonly Plan[], forecaster: Forecasting): string[] {
  if (forecaster === 'loading') return ['The drain forecast is still being read.'];
  return plans
    .flatMap(({machines}) => machines)
    .flatMap(({name, drain}) =>
      drain && drain.verdict !== 'blocked' && !drain.blockers.some(({code}) => code === 'not-checked')
        ? describeForecast(name, drain)
        : [],
    );
}
