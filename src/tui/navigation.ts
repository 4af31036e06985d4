/** The keys that only change what is shown. */
import {controllerOf} from '../controllers/registry.js';
import {POLICIES, type Group} from '../model/objects.js';
import type {WhatIf} from './fleet.js';
import type {Command} from './keys.js';
import {cursorAt, groupList, rankingOf} from './lists.js';
import {AT_TOP, type Cursor, type State} from './state.js';

export function distanceOf(command: Command | undefined, pageSize: number): number | undefined {
  const distances: Partial<Record<Command, number>> = {
    up: -1,
    down: 1,
    'page-up': -pageSize,
    'page-down': pageSize,
    top: -Infinity,
    bottom: Infinity,
  };
  return command && distances[command];
}

export function cursorOf({open, groups}: State): Cursor {
  return open?.cursor ?? groups;
}

function withCursor(state: State, cursor: Cursor): State {
  return state.open ? {...state, open: {...state.open, cursor}} : {...state, groups: cursor};
}

/** Moving by 0 pins the cursor to the item that it is on, so that it follows that item through a reordering. */
export function moved(state: State, distance: number): State {
  const ranking = rankingOf(state);
  if (ranking) return withCursor(state, cursorAt(ranking, cursorOf(state), ranking.index + distance));
  const groups = groupList(state);
  return withCursor(state, cursorAt(groups, state.groups, groups.index + distance));
}

export function opened(state: State, group: Group, start: Partial<WhatIf> = {}, uid?: string): State {
  const whatIf = {replicas: undefined, policy: undefined, selected: new Set<string>(), ...start};
  return moved({...state, open: {group, cursor: {...AT_TOP, id: uid}, whatIf}}, 0);
}

export function withWhatIf(state: State, change: Partial<WhatIf>): State {
  return state.open ? {...state, open: {...state.open, whatIf: {...state.open.whatIf, ...change}}} : state;
}

export function typed(state: State, key: string): State {
  const cursor = cursorOf(state);
  const withFilter = (filter: string): State => moved(withCursor(state, {...cursor, filter, index: 0}), 0);
  if (key === '<enter>') return {...state, isFiltering: false};
  if (key === '<escape>') return {...withFilter(''), isFiltering: false};
  if (key === '<backspace>') return withFilter([...cursor.filter].slice(0, -1).join(''));
  if (key === '<up>' || key === '<down>') return moved(state, key === '<up>' ? -1 : 1);
  return [...key].length === 1 ? withFilter(cursor.filter + key) : state;
}

export function navigated(state: State, command: Command, pageSize: number): State {
  const distance = distanceOf(command, pageSize);
  if (distance !== undefined) return moved(state, distance);
  if (command === 'filter') return {...state, isFiltering: true};
  if (command === 'help' || command === 'describe')
    return {...state, overlay: {kind: command === 'help' ? 'help' : 'details'}, overlayTop: 0};
  if (command === 'back' && cursorOf(state).filter) return typed(state, '<escape>');

  const ranking = rankingOf(state);
  if (!ranking || !state.open) {
    const {items, index} = groupList(state);
    return command === 'open' && items[index] ? opened(state, items[index]) : state;
  }
  const {plan, group, items, index} = ranking;
  const {selected, policy} = state.open.whatIf;
  switch (command) {
    case 'open':
      return navigated(state, 'describe', pageSize);
    case 'back':
      return selected.size > 0 ? withWhatIf(state, {selected: new Set()}) : moved({...state, open: undefined}, 0);
    case 'more':
      return withWhatIf(state, {
        replicas: Math.min(plan.replicas.desired + 1, Math.max(plan.replicas.current, plan.machines.length)),
      });
    case 'fewer':
      return withWhatIf(state, {replicas: Math.max(plan.replicas.desired - 1, 0)});
    case 'policy': {
      if (!controllerOf(group).hasDeletePolicy) return {...state, message: 'This group has no delete policy.'};
      const next = POLICIES[(POLICIES.indexOf(policy ?? plan.policy ?? 'Random') + 1) % POLICIES.length];
      return withWhatIf(state, {policy: next === state.fleet.defaultPlan(group).policy ? undefined : next});
    }
    case 'select': {
      const uid = items[index]?.uid;
      const others = [...selected].filter((one) => one !== uid);
      return withWhatIf(state, {selected: new Set(uid === undefined || selected.has(uid) ? others : [...others, uid])});
    }
    default:
      return state;
  }
}
