import type {Blocker, PodForecast} from '../drain/types.js';
import {idOf} from '../model/workload.js';
import type {Plan, PlannedMachine} from '../plan/plan.js';
import {table, type TableOptions} from './table.js';

const isAtRisk = ({fit, loses, action}: PodForecast): boolean =>
  fit === 'no-room' || action === 'wait' || loses.includes('persistent-volume') || loses.includes('pod');

/** The Pods that need attention, or in a wide table all of them. */
export function podTable(machines: readonly Pick<PlannedMachine, 'name' | 'drain'>[], options: TableOptions): string {
  const rows = machines.flatMap(({name, drain}) =>
    (drain?.pods ?? [])
      .map((pod) => ({
        machine: name,
        pod,
        blockers: drain?.blockers.filter(({pods}) => pods.includes(idOf(pod))) ?? [],
      }))
      .filter(({pod, blockers}) => options.isWide || blockers.length > 0 || isAtRisk(pod)),
  );
  if (rows.length === 0) return '';
  const blockerWords = ({code, name, sure}: Blocker): string =>
    `${sure ? '' : 'maybe '}${code === 'budget' || code === 'volume' ? `${code} ${name ?? ''}` : code}`;
  return table(
    [
      {header: 'MACHINE', cell: ({machine}) => machine},
      {header: 'POD', cell: ({pod}) => idOf(pod)},
      {header: 'ACTION', cell: ({pod}) => pod.action},
      {header: 'ORDER', cell: ({pod}) => pod.order, isShown: options.isWide},
      {header: 'ELSEWHERE', cell: ({pod}) => pod.fit},
      {header: 'LOSES', cell: ({pod}) => pod.loses.join() || null},
      {header: 'HELD BY', cell: ({blockers}) => blockers.map(blockerWords).join(', ') || null},
    ],
    rows,
    options,
  );
}

export function workloadText({workload}: Pick<Plan, 'workload'>): string {
  return workload?.wasRead ? `The drain forecast is from ${workload.source}.` : '';
}
