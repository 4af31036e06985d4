import {FATES} from '../model/fates.js';
import {hasLabel, type Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {spreadOver} from './findings/spread.js';
import type {Plan} from './types.js';
import {plannedAs} from './with-forecast.js';

/** `zone` stands for the failure domain. */
export function labelValue(machine: Machine, label: string): string | undefined {
  const own = hasLabel(machine, label) ? machine.labels[label] : undefined;
  return label === 'zone' ? (machine.failureDomain ?? own) : own;
}

/** Adds these labels to each Machine, and how its values are spread before and after. */
export function withLabels(plan: Plan, snapshot: Snapshot, labels: readonly string[]): Plan {
  if (labels.length === 0) return plan;
  const byUid = new Map(plannedAs(snapshot, plan, ...FATES).map((machine) => [machine.uid, machine]));
  const keys = [...new Set([...(plan.spreads ?? []).map(({label}) => label), ...labels])];
  const machines = plan.machines.map((planned) => {
    const machine = byUid.get(planned.uid);
    return {
      ...planned,
      labels: Object.fromEntries(keys.map((key) => [key, (machine && labelValue(machine, key)) ?? null])),
    };
  });
  return {
    ...plan,
    machines,
    spreads: keys.map((label) => ({label, values: spreadOver(machines, (machine) => machine.labels[label] ?? null)})),
  };
}
