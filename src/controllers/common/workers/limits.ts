import type {IntOrPercent, MachineDeployment} from './objects.js';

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
