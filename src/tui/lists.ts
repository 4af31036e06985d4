/** The rows of the two screens, after filtering, and the cursor's place among them. */
import {targetName} from '../model/kinds.js';
import type {Group} from '../model/objects.js';
import {alarms} from '../output/plan-words.js';
import type {Plan, PlannedMachine} from '../plan/types.js';
import {keyOf} from './fleet.js';
import type {Cursor, State} from './state.js';

export interface List<Item> {
  readonly items: readonly Item[];
  readonly index: number;
  readonly idOf: (item: Item) => string;
}

function listOf<Item>(
  all: readonly Item[],
  cursor: Cursor,
  idOf: (item: Item) => string,
  textOf: (item: Item) => string,
): List<Item> {
  const wanted = cursor.filter.toLowerCase();
  const items = wanted ? all.filter((item) => textOf(item).toLowerCase().includes(wanted)) : all;
  const found = cursor.id === undefined ? -1 : items.findIndex((item) => idOf(item) === cursor.id);
  return {items, idOf, index: found >= 0 ? found : Math.max(Math.min(cursor.index, items.length - 1), 0)};
}

export function groupList({fleet, groups}: State): List<Group> {
  const textOf = (group: Group): string =>
    [group.namespace, targetName(group), group.clusterName, ...alarms(fleet.defaultPlan(group))].join(' ');
  return listOf(fleet.groups, groups, keyOf, textOf);
}

export interface Ranking extends List<PlannedMachine> {
  readonly group: Group;
  readonly plan: Plan;
}

export function rankingOf({fleet, open}: State): Ranking | undefined {
  if (!open) return undefined;
  const plan = fleet.plan(open.group, open.whatIf);
  const textOf = ({name, node, failureDomain, fate, reason}: PlannedMachine): string =>
    [name, node, failureDomain, fate, reason].join(' ');
  return {group: open.group, plan, ...listOf(plan.machines, open.cursor, ({uid}) => uid, textOf)};
}

/** The cursor on the item at this index, or the nearest one. */
export function cursorAt<Item>({items, idOf}: List<Item>, cursor: Cursor, wanted: number): Cursor {
  const index = Math.max(Math.min(wanted, items.length - 1), 0);
  const item = items[index];
  return {...cursor, index, id: item === undefined ? cursor.id : idOf(item)};
}
