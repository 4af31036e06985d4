import {coreType} from '../../model/kinds.js';
import type {ByStyle, Group} from '../../model/objects.js';
import type {JsonObject, StringMap} from '../../util/json.js';

/** A count, or a percentage such as `25%`. */
export type IntOrPercent = number | string;

export interface Selector {
  readonly labels: StringMap;
  /** An expression other than `In` with one value. The MachineSet controller fails on those. */
  readonly hasUnsupportedExpression: boolean;
}

export interface Templated extends Group {
  readonly selector: Selector;
  /** The Machine template's `spec`, with its two references reduced to group, kind, name and namespace. */
  readonly templateSpec: JsonObject;
  readonly order: string | undefined;
}

export interface MachineSet extends Templated {
  readonly availableReplicas: ByStyle<number>;
}

export interface MachineDeployment extends Templated {
  readonly strategy: 'RollingUpdate' | 'OnDelete';
  readonly maxSurge: IntOrPercent;
  readonly maxUnavailable: IntOrPercent;
  readonly maxRemediationsInFlight: IntOrPercent | undefined;
  /** `spec.paused`, which stops rollouts but not scaling. */
  readonly isRolloutPaused: boolean;
  readonly rolloutAfter: number | undefined;
}

export const MACHINE_SET = coreType<MachineSet>('MachineSet', 'ms');
export const MACHINE_DEPLOYMENT = coreType<MachineDeployment>('MachineDeployment', 'md');

export interface Limits {
  readonly desired: number;
  readonly surge: number;
  /** The fewest Machines that must stay available. */
  readonly floor: number;
}

export function scaled(value: IntOrPercent, total: number, round: (exact: number) => number): number {
  return typeof value === 'string' && value.endsWith('%') ? round((parseInt(value, 10) * total) / 100) : Number(value);
}

/** Upstream: `ResolveFenceposts` and `MaxUnavailable`. */
export function limitsOf(deployment: MachineDeployment, desired: number): Limits {
  if (deployment.strategy === 'OnDelete') return {desired, surge: 0, floor: desired};
  const surge = scaled(deployment.maxSurge, desired, Math.ceil);
  const unavailable = scaled(deployment.maxUnavailable, desired, Math.floor) || (surge === 0 ? 1 : 0);
  return {desired, surge, floor: desired - Math.min(unavailable, desired)};
}
