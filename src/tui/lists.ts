/** The rows of the two screens, after filtering, and the cursor's place among them. */
import {groupOf} from '../controllers/groups.js';
import {targetName} from '../model/kinds.js';
import type {Group, Machine} from '../model/objects.js';
import {alarms} from '../output/plan-words.js';
import {type Plan, type PlannedMachine, shownFate} from '../plan/plan.js';
import {groupKey} from './fleet.js';
import {groupOrders, MACHINE_ORDERS, sortedBy} from './orders.js';
import type {Cursor, State} from './state.js';

export interface List<Item> {
  readonly items: readonly Item[];
  readonly index: number;
  readonly idOf: (item: Item) => string;
}

function listOf<Item>(items: readonly Item[], cursor: Cursor, idOf: (item: Item) => string): List<Item> {
  const found = cursor.id === undefined ? -1 : items.findIndex((item) => idOf(item) === cursor.id);
  return {items, idOf, index: found >= 0 ? found : Math.max(Math.min(cursor.index, items.length - 1), 0)};
}

function matching<Item>(
  all: readonly Item[],
  {filter}: Cursor,
  wordsOf: (item: Item) => readonly (string | null | undefined)[],
): readonly Item[] {
  const wanted = filter.toLowerCase();
  return wanted ? all.filter((item) => wordsOf(item).join(' ').toLowerCase().includes(wanted)) : all;
}

/** Labels repeat the names of Clusters and groups, so they are searched only for a filter that looks like one. */
function wordsFor(machine: Machine, {filter}: Cursor): (string | undefined)[] {
  const {name, node, providerID, addresses} = machine;
  return [
    `machine/${name}`,
    node && `node/${node}`,
    providerID,
    ...addresses,
    ...(filter.includes('=') ? labelsOf(machine) : []),
  ];
}

/** The user's own come before those that Cluster API puts on every Machine. */
function labelsOf({labels}: Machine): string[] {
  const isStandard = (label: string): number =>
    Number(/^[^=]*(cluster\.x-k8s\.io\/|cluster-api-|machine-template-hash)/.test(label));
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .sort((a, b) => isStandard(a) - isStandard(b));
}

/** A row of the first screen. A Machine gets one only if the filter finds it. */
export type FleetRow =
  | {readonly group: Group; readonly machine?: undefined}
  | {readonly group: Group | undefined; readonly machine: Machine};

export function fleetList({fleet, groups: cursor}: State): List<FleetRow> {
  const {snapshot} = fleet;
  const groups = matching(fleet.groups, cursor, (group) => [
    group.namespace,
    targetName(group),
    group.clusterName,
    ...alarms(fleet.defaultPlan(group)),
  ]);
  const machines = cursor.filter ? matching(fleet.allMachines, cursor, (machine) => wordsFor(machine, cursor)) : [];
  return listOf<FleetRow>(
    [
      ...sortedBy(groups, groupOrders(fleet)[cursor.order]).map((group) => ({group})),
      ...machines.map((machine) => ({machine, group: groupOf(snapshot, machine)})),
    ],
    cursor,
    ({group, machine}) => (machine ? machine.uid : groupKey(group)),
  );
}

export interface Ranking extends List<PlannedMachine> {
  readonly group: Group;
  readonly plan: Plan;
}

export function rankingOf({fleet, open}: State): Ranking | undefined {
  if (!open) return undefined;
  const plan = fleet.plan(open.group, open.whatIf);
  const {group, cursor} = open;
  const rows = matching(plan.machines, cursor, (planned) => [
    ...wordsFor(planned.machine, cursor),
    planned.machine.failureDomain,
    shownFate(planned),
    planned.reason,
  ]);
  return {group, plan, ...listOf(sortedBy(rows, MACHINE_ORDERS[cursor.order]), cursor, ({uid}) => uid)};
}

/** The cursor on the item at this index, or the nearest one. */
export function cursorAt<Item>({items, idOf}: List<Item>, cursor: Cursor, wanted: number): Cursor {
  const index = Math.max(Math.min(wanted, items.length - 1), 0);
  const item = items[index];
  return {...cursor, index, id: item === undefined ? cursor.id : idOf(item)};
}

export function labelLine({machine}: PlannedMachine): string {
  return `Labels: ${labelsOf(machine).join(' ') || 'none'}`;
}
