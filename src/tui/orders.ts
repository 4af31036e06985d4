/** The ways in which `s` sorts each screen. The first leaves the rows as they come. */
import type {Group} from '../model/objects.js';
import {alarms} from '../output/plan-words.js';
import type {PlannedMachine} from '../plan/types.js';
import {countWhere} from '../util/collections.js';
import {byName, compareText} from '../util/order.js';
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
    mostFirst('marks', (group) => countWhere(fleet.defaultPlan(group).machines, ({marked}) => marked)),
    mostFirst('size', ({replicas}) => replicas),
    {name: 'name', compare: byName},
  ];
}

const byField = (name: string, field: 'name' | 'createdAt' | 'node' | 'failureDomain'): Order<PlannedMachine> => ({
  name,
  compare: (a, b) => compareText(a[field] ?? '', b[field] ?? ''),
});

export const MACHINE_ORDERS: readonly Order<PlannedMachine>[] = [
  {name: 'rank'},
  byField('name', 'name'),
  byField('age', 'createdAt'),
  byField('Node', 'node'),
  byField('zone', 'failureDomain'),
];

export function inOrder<Row>(rows: readonly Row[], order: Order<Row> | undefined): readonly Row[] {
  return order?.compare ? rows.toSorted(order.compare) : rows;
}
