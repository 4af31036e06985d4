import {type ReactElement, useMemo} from 'react';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {targetName} from '../../model/kinds.js';
import {ageOf, setsText, spreadText, standingText, stepsText, unattendedText} from '../../output/plan-words.js';
import {safe} from '../../output/safe-text.js';
import {FATE_COLOURS} from '../../output/style.js';
import {widest} from '../../output/table.js';
import {type Plan, type PlannedMachine, shownFate} from '../../plan/plan.js';
import {labelLine, type Ranking} from '../lists.js';
import {cursorOf} from '../navigation.js';
import {MACHINE_ORDERS} from '../orders.js';
import type {State} from '../state.js';
import {clip, rule, shortener, wrap} from '../text.js';
import {drainLine, findingsInBrief, inspected} from './finding-text.js';
import {type Area, type GridColumn, gridLine, Lines, spanOf, useScroll} from './parts.js';

const GUTTER = 3;
const PANE_HEIGHT = 4;

type Field = 'name' | 'machineSet' | 'failureDomain' | 'node';
type Layout = (plan: Plan) => GridColumn<PlannedMachine>[];

/** Depends on the Machines alone, so that it is not worked out again for each what-if. */
function layoutFor({group, plan: {machines}}: Ranking, {width, colours}: Area): Layout {
  const valueIn = (planned: PlannedMachine, field: Field): string | undefined =>
    field === 'machineSet' ? planned.machineSet : planned.machine[field];
  const valuesOf = (field: Field): string[] => [
    ...new Set(machines.flatMap((machine) => valueIn(machine, field) ?? [])),
  ];
  const named = (header: string, field: Field, names: readonly string[], most: number): GridColumn<PlannedMachine> => {
    const columnWidth = names.length > 0 ? Math.min(widest([header, ...names]), most) : 0;
    const shorten = shortener(names, columnWidth);
    return {
      header,
      width: columnWidth,
      cell: (machine) => valueIn(machine, field) && shorten(valueIn(machine, field) ?? ''),
    };
  };
  const sets = valuesOf('machineSet');
  const middle: GridColumn<PlannedMachine>[] = [
    named(
      'MACHINE',
      'name',
      machines.map(({name}) => name),
      Math.floor(width / 3),
    ),
    {header: 'FATE', width: 8, cell: shownFate, paint: (machine) => colours[FATE_COLOURS[shownFate(machine)]]},
    named('SET', 'machineSet', sets.length > 1 ? sets : [], width >= 110 ? 30 : 6),
    named('NODE', 'node', width >= 140 ? valuesOf('node') : [], 28),
    named('ZONE', 'failureDomain', valuesOf('failureDomain'), width >= 110 ? 16 : 8),
  ];
  const isSequence = controllerOf(group).goesOneAtATime;
  return (plan) => {
    const deleting = isSequence ? withFate(plan.machines, 'deleting').length : 0;
    const stepOf = ({rank}: PlannedMachine): number | null =>
      rank > deleting && rank - deleting <= plan.steps.length ? rank - deleting : null;
    const columns: GridColumn<PlannedMachine>[] = [
      {
        header: isSequence ? 'STEP' : 'RANK',
        width: Math.max(4, `${machines.length}`.length),
        cell: isSequence ? stepOf : ({rank}) => rank,
      },
      ...middle,
      {header: 'AGE', width: 4, cell: (machine) => ageOf(machine, plan)},
    ];
    return [...columns, {header: 'WHY', width: width - GUTTER - spanOf(columns), cell: ({explanation}) => explanation}];
  };
}

function titleOf(state: State, plan: Plan): string {
  const {replicas, policy, isPolicyWhatIf, certainty} = plan;
  const selected = state.open?.whatIf.selected.size ?? 0;
  return [
    `${replicas.current} -> ${replicas.desired} replicas`,
    ...(policy ? [`${policy}${isPolicyWhatIf ? ' (what if)' : ''}`] : []),
    certainty,
    ...(selected > 0 ? [`${selected} selected`] : []),
  ].join(' · ');
}

function cutOf(plan: Plan): {rank: number; label: string} {
  const [sure, open] = [withFate(plan.machines, 'delete').length, withFate(plan.machines, 'maybe').length];
  const going =
    [...(sure > 0 ? [`${sure} ${sure === 1 ? 'goes' : 'go'}`] : []), ...(open > 0 ? [`${open} may go`] : [])].join(
      ', ',
    ) || 'none goes';
  const firstStaying = plan.machines.findIndex(({fate}) => fate !== 'deleting');
  const rank =
    plan.machines.findLast(({fate}) => fate === 'delete' || fate === 'maybe')?.rank ??
    (firstStaying < 0 ? plan.machines.length : firstStaying);
  return {rank, label: `cut at ${plan.replicas.desired}: ${going}`};
}

export function RankingScreen({
  state,
  ranking,
  area,
}: {
  readonly state: State;
  readonly ranking: Ranking;
  readonly area: Area;
}): ReactElement {
  const {width, height, colours} = area;
  const {plan, items, index, group} = ranking;
  const layout = useMemo(() => layoutFor(ranking, area), [state.fleet, group, width]);
  const cut = useMemo(() => cutOf(plan), [plan]);
  const summary = useMemo(
    () =>
      [stepsText(plan) || setsText(plan), height > 30 ? spreadText(plan) : '', unattendedText(plan)].filter(Boolean),
    [plan, height],
  );
  const columns = layout(plan);
  const machines = inspected(state, ranking);
  const drain = useMemo(
    () => drainLine(state.forecaster, machines),
    [state.forecaster, machines.map(({uid}) => uid).join()],
  );
  const showsLabels = height >= 18;
  const paneHeight = PANE_HEIGHT + Number(state.forecaster !== undefined) + Number(showsLabels);

  // Findings get the rows that a small group leaves free.
  const spare = height - plan.machines.length - paneHeight - summary.length - 4;
  const findings = findingsInBrief(plan.findings, {...area, height: Math.max(Math.floor(height / 5), spare, 2)});
  const bottomHeight = paneHeight + 1 + summary.length + findings.length;
  // One line is kept for the cut, so that rows do not jump as it comes into view.
  const rowsHeight = Math.max(height - bottomHeight - 3, 1);
  const top = useScroll(index, rowsHeight, items.length);

  const visible = items.slice(top, top + rowsHeight);
  const rows = visible.map((machine, offset) => {
    const isAtCursor = top + offset === index;
    const line = `${isAtCursor ? '>' : ' '}${state.open?.whatIf.selected.has(machine.uid) ? '*' : ' '} ${gridLine(columns, machine)}`;
    return isAtCursor ? colours.inverse(line) : line;
  });
  const above = visible.filter(({rank}) => rank <= cut.rank).length;
  const isElsewhere =
    above === 0 ? (items[top - 1]?.rank ?? 0) > cut.rank : (items[top + above]?.rank ?? Infinity) <= cut.rank;
  // In any other order than the ranking's, there is no one place that divides the rows.
  const order = MACHINE_ORDERS[cursorOf(state).order];
  const place = order?.compare
    ? ` (see FATE: sorted by ${order.name})`
    : isElsewhere
      ? ` (further ${above === 0 ? 'up' : 'down'})`
      : '';
  rows.splice(order?.compare ? 0 : above, 0, colours.red(rule(cut.label + place, width)));
  if (items.length === 0)
    rows.splice(0, 1, plan.machines.length > 0 ? '   No Machine matches.' : '   It has no Machines.');

  const machine = items[index];
  const {node = 'none', phase, version} = machine?.machine ?? {};
  const facts = machine && [`Node ${node}`, phase, version].filter(Boolean).join(' · ');
  const pane = machine
    ? [
        clip(safe(`Why: ${machine.explanation}`), width),
        ...(drain ? [clip(safe(drain), width)] : []),
        ...(showsLabels ? [clip(safe(labelLine(machine)), width)] : []),
        ...wrap(safe(standingText(plan, machine, 'It')), width).slice(0, 2),
      ]
    : [];
  const title = titleOf(state, plan);
  const name = clip(safe(targetName(group)), width - title.length - 2, 'middle');
  return (
    <>
      <Lines
        height={rowsHeight + 3}
        lines={[clip(`${colours.bold(name)}  ${title}`, width), colours.bold(`   ${gridLine(columns)}`), ...rows]}
      />
      <Lines
        height={paneHeight}
        lines={[colours.dim(rule(machine ? safe(`${machine.name} · ${facts ?? ''}`) : '', width)), ...pane]}
      />
      <Lines
        height={Math.max(height - rowsHeight - 3 - paneHeight, 0)}
        lines={[
          colours.dim(rule(plan.findings.length > 0 ? 'findings (d for all)' : '', width)),
          ...summary.map((line) => clip(safe(line), width)),
          ...findings,
        ]}
      />
    </>
  );
}
