/** The ways in which `s` sorts each screen. The first leaves the rows as they come. */
import type {Group} from '../model/objects.js';
import {alarms} from '../output/plan-words.js';
import type {PlannedMachine} from '../plan/plan.js';
import {countWhere} from '../util/collections.js';
import {byName, compareText} from '../util/collections.js';
import type {Fleet} from './fleet.js';

export interface Order<Row> {
  readonly name: string;
  readonly compare?: (a: Row, b: Row) => number;
}

const mostFirst = (name: string, size: (group: Group) => number): Order<Group> => ({
  name,
  compare: (a, b) => size(b) - size(a),
});

export function groupOrders(fleet: Fleet): Order<Group>[] {
  return [
    {name: 'Cluster'},
    mostFirst('warnings', (group) => alarms(fleet.defaultPlan(group)).length),
    mostFirst('marks', (group) => countWhere(fleet.defaultPlan(group).machines, ({mark}) => mark !== null)),
    mostFirst('size', ({replicas}) => replicas),
    {name: 'name', compare: byName},
  ];
}

const byField = (name: string, field: 'name' | 'node' | 'failureDomain'): Order<PlannedMachine> => ({
  name,
  compare: (a, b) => compareText(a.machine[field] ?? '', b.machine[field] ?? ''),
});

export const MACHINE_ORDERS: readonly Order<PlannedMachine>[] = [
  {name: 'rank'},
  byField('name', 'name'),
  {name: 'age', compare: (a, b) => (a.machine.createdAt ?? 0) - (b.machine.createdAt ?? 0)},
  byField('Node', 'node'),
  byField('zone', 'failureDomain'),
];

export function sortedBy<Row>(rows: readonly Row[], order: Order<Row> | undefined): readonly Row[] {
  return order?.compare ? rows.toSorted(order.compare) : rows;
}
