/** What a writing key would do, planned by the same code as the command of that name. */
import {commandsFor} from '../advice/commands.js';
import {finding} from '../advice/finding.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import type {Machine} from '../model/objects.js';
import {essenceOfMarks, essenceOfRemoval} from '../operations/consent.js';
import {isWrite} from '../operations/marks/edits.js';
import {planMarks} from '../operations/marks/mark-plan.js';
import {planRemoval} from '../operations/removal/removal-plan.js';
import type {RemovalRequest} from '../operations/removal/removal.js';
import {describeWrite, plannedWrites} from '../operations/removal/writes.js';
import {describeGoing} from '../plan/going.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan} from '../plan/types.js';
import {UserError} from '../util/errors.js';
import {listed} from '../util/words.js';
import type {Backend} from './backend.js';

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

export function propose(inventory: Inventory, request: WriteRequest, backend: Backend): Proposal {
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
        ? removal(inventory, machines, backend)
        : marking(inventory, machines, operation, backend)),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return refusal(`${error.message} ${error.nextStep}`);
  }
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

function removal(inventory: Inventory, machines: readonly Machine[], backend: Backend): Planned {
  const plan = planRemoval(inventory, machines, removalRequest(backend));
  const plans = plan.groups.map((group) => group.plan);
  const isRefused = plan.refusals.length > 0;
  return {
    writes: isRefused ? [] : plan.groups.flatMap(plannedWrites).map(describeWrite),
    outcomes: isRefused ? [] : plans.map((one) => `${outcomeOf(one)} A deletion cannot be undone.`),
    findings: isRefused ? plan.refusals : alarming(plans),
    isRefused,
    essence: essenceOfRemoval(plan),
  };
}
