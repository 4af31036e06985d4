import {verdictWords} from '../drain/words.js';
import type {Finding} from '../model/findings.js';
import {findingsThatBear} from '../plan/findings/bearing.js';
import {labelValue} from '../plan/labels.js';
import {type Plan, type PlannedMachine, shownFate} from '../plan/plan.js';
import {podTable, workloadText} from './drain-view.js';
import {findingsText, leftOutText} from './finding-views.js';
import {
  ageOf,
  headline,
  labelSpreadText,
  lossText,
  setsText,
  spreadText,
  standingText,
  stepsText,
  unattendedText,
} from './plan-words.js';
import {commandText, paragraphs, sentence} from './prose.js';
import {FATE_COLOURS, type Paint} from './style.js';
import {removeCommand, scaleCommand} from './suggestions.js';
import {table, type TableOptions} from './table.js';

export function rankingTable(plan: Plan, options: TableOptions): string {
  const [{machines}, focus] = [plan, plan.focus?.machine.name];
  const {isWide, hasHeaders, colours} = options;
  const emphasis = ({name}: PlannedMachine): Paint | undefined => (name === focus ? colours.bold : undefined);
  const hasSets = new Set(machines.map(({machineSet}) => machineSet)).size > 1;
  // Without headers the columns must not depend on the data, or a script could not tell them apart.
  const ifUseful = (isUseful: boolean): boolean => isWide || (hasHeaders && isUseful);
  return table(
    [
      {
        header: '',
        cell: ({name}) => (name === focus ? '>' : ''),
        paint: emphasis,
        isShown: hasHeaders && focus !== undefined,
      },
      {header: 'RANK', cell: ({rank}) => rank},
      {header: 'MACHINE', cell: ({name}) => name, paint: emphasis},
      {header: 'FATE', cell: shownFate, paint: (machine) => colours[FATE_COLOURS[shownFate(machine)]]},
      {
        header: 'DRAIN',
        cell: ({drain}) => (drain ? verdictWords(drain).replaceAll(' ', hasHeaders ? ' ' : '-') : null),
        isShown: plan.workload !== undefined,
      },
      {header: 'MACHINESET', cell: ({machineSet}) => machineSet, isShown: ifUseful(hasSets)},
      {header: 'NODE', cell: ({machine}) => machine.node, isShown: isWide},
      {header: 'PHASE', cell: ({machine}) => machine.phase, isShown: isWide},
      {header: 'VERSION', cell: ({machine}) => machine.version, isShown: isWide},
      {
        header: 'ZONE',
        cell: ({machine}) => machine.failureDomain,
        isShown: !hasHeaders || ifUseful(plan.failureDomains.length > 0),
      },
      ...plan.labels.map((label) => ({
        header: label.replace(/^.*\//, '').toUpperCase(),
        cell: ({machine}: PlannedMachine) => labelValue(plan.snapshot, machine, label),
        isShown: label !== 'zone' || plan.failureDomains.length === 0,
      })),
      {header: 'AGE', cell: (machine) => ageOf(machine, plan)},
      {header: 'REASON', cell: ({reason}) => reason, isShown: isWide},
      {header: 'WHY', cell: ({explanation}) => explanation},
    ],
    machines,
    options,
  );
}

/** `beforeCommands` is for what has to be read before scaling. The command then comes last, and in no finding. */
export function groupView(plan: Plan, options: TableOptions, beforeCommands?: readonly string[]): string {
  const focus = plan.machines.find(({uid}) => uid === plan.focus?.machine.uid);
  const answer = [focus ? standingText(plan, focus) : '', lossText(plan), unattendedText(plan)];
  const summary = [
    focus?.drain && (focus.fate === 'keep' || focus.fate === 'later')
      ? 'Its drain is forecast as if it alone were removed.'
      : '',
    setsText(plan),
    stepsText(plan),
    spreadText(plan),
    ...plan.labels
      .filter((label) => label !== 'zone' || plan.failureDomains.length === 0)
      .map((label) => labelSpreadText(plan, label)),
    workloadText(plan),
  ];
  const scales = ({suggestion}: Finding): boolean => suggestion?.role === 'scales';
  const findings = (options.isWide ? plan.findings : findingsThatBear(plan)).map((one) =>
    beforeCommands && scales(one) ? {...one, suggestion: undefined} : one,
  );
  const isInAFinding = findings.some(scales);
  const [scaling, removal] = [!isInAFinding && scaleCommand(plan, options.flags), removeCommand(plan, options.flags)];
  return paragraphs(
    [...answer.map((line) => line && options.colours.bold(sentence(line, options))), sentence(headline(plan), options)],
    plan.machines.length > 0 ? rankingTable(plan, options) : 'It has no Machines.',
    summary.map((line) => sentence(line, options)),
    podTable(plan.machines, options),
    [
      ...findingsText(findings, plan, options),
      leftOutText(plan.findings.length - findings.length, plan.subject === 'write' ? '-o json' : '-o wide', options),
    ],
    beforeCommands ?? [],
    scaling ? commandText('To scale:', scaling, options) : '',
    removal ? commandText(`To remove exactly ${focus ? 'this one' : 'these'}:`, removal, options) : '',
  );
}
