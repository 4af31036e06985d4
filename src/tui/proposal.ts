/** What a writing key would do, planned by the same code as the command of that name. */
import {commandsFor} from '../advice/commands.js';
import {finding} from '../advice/finding.js';
import {familyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import {describeForecast} from '../drain/words.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import type {Machine} from '../model/objects.js';
import {essenceOfMarks, essenceOfRemoval} from '../operations/consent.js';
import {isWrite} from '../operations/marks/edits.js';
import {planMarks} from '../operations/marks/mark-plan.js';
import {withDrainCheck} from '../operations/removal/drain-check.js';
import {planRemoval} from '../operations/removal/removal-plan.js';
import type {RemovalRequest} from '../operations/removal/removal.js';
import {describeWrite, plannedWrites} from '../operations/removal/writes.js';
import {describeGoing} from '../plan/going.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan} from '../plan/types.js';
import {UserError} from '../util/errors.js';
import {listed} from '../util/words.js';
import type {Backend} from './backend.js';
import type {State} from './state.js';

export interface WriteRequest {
  readonly operation: 'mark' | 'unmark' | 'remove';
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

export function removalRequest({allow = [], reason, capiVersion}: Backend): RemovalRequest {
  return {allow, reason, capiVersion, noScale: false};
}

export function propose(
  inventory: Inventory,
  request: WriteRequest,
  backend: Backend,
  forecaster?: State['forecaster'],
): Proposal {
  const {operation, namespace} = request;
  const command = commandsFor(inventory, {namespace}).write(operation, request.machines);
  const refusal = (message: string): Proposal => ({
    ...request,
    command,
    writes: [],
    outcomes: [],
    findings: [finding('error', 'changed', message)],
    isRefused: true,
    essence: message,
  });

  const lost = request.machines.filter((machine) => !inventory.find(machine));
  if (lost.length > 0) return refusal(`${listed(lost)} no longer exists.`);
  const machines = request.machines.flatMap((machine) => inventory.find(machine) ?? []);
  try {
    return {
      ...request,
      command,
      ...(operation === 'remove'
        ? removal(inventory, machines, backend, forecaster)
        : marking(inventory, machines, operation, backend)),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return refusal(`${error.message} ${error.nextStep}`);
  }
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
  inventory: Inventory,
  machines: readonly Machine[],
  operation: 'mark' | 'unmark',
  {reason, capiVersion}: Backend,
): Planned {
  const plan = planMarks(inventory, machines, {operation, reason, capiVersion});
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

function removal(
  inventory: Inventory,
  machines: readonly Machine[],
  backend: Backend,
  forecaster: State['forecaster'],
): Planned {
  const guarded = planRemoval(inventory, machines, removalRequest(backend));
  const isForecast = forecaster instanceof Forecaster && guarded.refusals.length === 0;
  const plan = isForecast
    ? withDrainCheck(
        guarded,
        inventory,
        new Map(machines.map((machine) => [familyOf(machine), forecaster])),
        backend.drainCheck ?? 'warn',
      )
    : guarded;
  const drains = plan.groups
    .flatMap((group) => group.plan.machines)
    .flatMap(({name, drain}) =>
      drain && drain.verdict !== 'blocked' && !drain.blockers.some(({code}) => code === 'not-checked')
        ? describeForecast(name, drain)
        : [],
    );
  const plans = plan.groups.map((group) => group.plan);
  const isRefused = plan.refusals.length > 0;
  return {
    writes: isRefused ? [] : plan.groups.flatMap(plannedWrites).map(describeWrite),
    outcomes: isRefused
      ? []
      : [
          ...plans.map((one) => `${outcomeOf(one)} A deletion cannot be undone.`),
          ...(forecaster === 'loading' ? ['The drain forecast is still being read.'] : drains),
        ],
    findings: isRefused ? plan.refusals : alarming(plans),
    isRefused,
    essence: essenceOfRemoval(guarded),
  };
}
