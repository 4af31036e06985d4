import {type ReactElement, useMemo} from 'react';
import {targetName} from '../../model/kinds.js';
import type {Group, Machine} from '../../model/objects.js';
import {alarms, dueText, lossText, nextToGo} from '../../output/plan-words.js';
import {safe} from '../../output/safe-text.js';
import {widest} from '../../output/table.js';
import {unlistedGroups} from '../../plan/explain.js';
import {whereRead} from '../../plan/targets/resolve.js';
import {countWhere} from '../../util/collections.js';
import {counted, listed} from '../../util/words.js';
import {fleetList} from '../lists.js';
import type {State} from '../state.js';
import {clip, rule, shortener, wrap} from '../text.js';
import {findingsInBrief} from './finding-text.js';
import {type Area, type GridColumn, gridLine, Lines, spanOf, useScroll} from './parts.js';

const nameOf = (group: Group): string => targetName(group);

function columnsFor({fleet}: State, {width, colours}: Area): GridColumn<Group>[] {
  const {groups} = fleet;
  const planOf = fleet.defaultPlan.bind(fleet);
  const namespaces = [...new Set(groups.map(({namespace}) => namespace))];
  const isRoomy = width >= 110;
  const sized = (
    header: string,
    names: readonly string[],
    most: number,
    nameIn: (group: Group) => string,
  ): GridColumn<Group> => {
    const columnWidth = Math.min(widest([header, ...names]), most);
    const shorten = shortener(names, columnWidth);
    return {header, width: columnWidth, cell: (group) => shorten(nameIn(group))};
  };
  const leading: GridColumn<Group>[] = [
    ...(namespaces.length > 1
      ? [sized('NAMESPACE', namespaces, Math.floor(width / 7), ({namespace}) => namespace)]
      : []),
    sized('GROUP', groups.map(nameOf), Math.floor(width / 3.4), nameOf),
    ...(isRoomy
      ? [sized('CLUSTER', [...new Set(groups.map(({clusterName}) => clusterName))], 16, ({clusterName}) => clusterName)]
      : []),
    {
      header: 'COUNT',
      width: Math.max(5, 2 + 2 * widest(groups.map(({replicas}) => `${replicas}`))),
      cell: (group) => group.replicas,
    },
    {header: 'POLICY', width: isRoomy || namespaces.length === 1 ? 6 : 0, cell: (group) => planOf(group).policy},
    {header: 'MARKS', width: 5, cell: (group) => countWhere(planOf(group).machines, ({mark}) => mark !== null)},
    {
      header: 'DUE',
      width: 8,
      cell: (group) => dueText(planOf(group)),
      paint: (group) => (dueText(planOf(group)) ? colours.yellow : undefined),
    },
  ];
  const left = width - 2 - spanOf(leading);
  const nextWidth = isRoomy ? Math.min(Math.floor(left / 2), 44) : left - 10;
  return [
    ...leading,
    {
      header: 'NEXT TO GO',
      width: nextWidth,
      cell: (group) => clip(safe(nextToGo(planOf(group)) ?? '-'), nextWidth, 'start'),
    },
    {
      header: isRoomy ? 'FINDINGS' : 'WARNINGS',
      width: left - nextWidth - 2,
      cell: (group) => (isRoomy ? alarms(planOf(group)).join() : alarms(planOf(group)).length) || null,
      paint: (group) => (alarms(planOf(group)).length > 0 ? colours.magenta : undefined),
    },
  ];
}

function foundLine({name, node, namespace}: Machine, group: Group | undefined): string {
  return `machine/${name}  ${node ? `node/${node}` : 'no Node'}  in ${group ? nameOf(group) : 'no group'}, namespace ${namespace}`;
}

function whyEmpty({fleet, groups, namespaces}: State): string[] {
  const where = whereRead(fleet.snapshot);
  const isNarrowed = fleet.snapshot.origin.namespace !== undefined;
  if (groups.filter)
    return [
      `No group, Machine or Node matches ${where}.`,
      ...(isNarrowed ? ['To search the whole fleet, press Enter and then n, and choose all namespaces.'] : []),
    ];
  const others = typeof namespaces === 'object' ? namespaces.flatMap(({name}) => name ?? []) : [];
  return [
    `No groups found ${where}.`,
    ...(isNarrowed
      ? [`${others.length > 0 ? `There are groups in ${listed(others)}. ` : ''}Press n to switch the namespace.`]
      : []),
  ];
}

export function GroupsScreen({state, area}: {readonly state: State; readonly area: Area}): ReactElement {
  const {width, height, colours} = area;
  const {fleet} = state;
  const {items, index} = fleetList(state);
  const columns = useMemo(() => columnsFor(state, area), [fleet, width]);
  const unlisted = useMemo(() => unlistedGroups(fleet.snapshot), [fleet]);
  const findingsHeight = Math.max(Math.floor(height / 5), 2);
  const rowsHeight = Math.max(height - findingsHeight - 4, 1);
  const top = useScroll(index, rowsHeight, items.length);

  const rows = items.slice(top, top + rowsHeight).map(({group, machine}, offset) => {
    const line = machine ? clip(safe(foundLine(machine, group)), width - 2) : gridLine(columns, group);
    return top + offset === index ? colours.inverse(`> ${line}`) : `  ${line}`;
  });
  const group = items[index]?.group;
  const plan = group && fleet.defaultPlan(group);
  const nothing = whyEmpty(state)
    .flatMap((text) => wrap(safe(text), width - 2))
    .map((line) => `  ${line}`);
  const found = countWhere(items, ({machine}) => machine !== undefined);
  const title = `${counted(items.length - found, 'group')}${found > 0 ? `, ${counted(found, 'Machine')}` : ''}${items.length > rowsHeight ? ` (at ${index + 1})` : ''}`;
  const pane = [
    colours.dim(rule(group ? safe(nameOf(group)) : '', width)),
    plan ? clip(lossText(plan), width) : '',
    ...(plan || unlisted.length > 0
      ? findingsInBrief([...unlisted, ...(plan?.findings ?? [])], {...area, height: findingsHeight})
      : []),
  ];
  return (
    <>
      <Lines
        height={rowsHeight + 2}
        lines={[colours.bold(title), colours.bold(`  ${gridLine(columns)}`), ...(rows.length > 0 ? rows : nothing)]}
      />
      <Lines height={height - rowsHeight - 2} lines={pane} />
    </>
  );
}
