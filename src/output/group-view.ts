import {verdictWords} from '../drain/words.js';
import {describeSpread} from '../plan/findings/spread.js';
import {invitesScaling, type Plan, type PlannedMachine} from '../plan/types.js';
import {podTable, workloadText} from './drain-view.js';
import {ageOf, headline, setsText, spreadText, standingText, stepsText, verdict} from './plan-words.js';
import {findingText, paragraphs, wrapped} from './prose.js';
import {safe} from './safe-text.js';
import {FATE_COLOURS, type Paint} from './style.js';
import {table, type TableOptions} from './table.js';

export function rankingTable(plan: Plan, options: TableOptions): string {
  const {machines, focus} = plan;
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
        isShown: hasHeaders && focus !== null,
      },
      {header: 'RANK', cell: ({rank}) => rank},
      {header: 'MACHINE', cell: ({name}) => name, paint: emphasis},
      {header: 'FATE', cell: ({fate}) => fate, paint: ({fate}) => colours[FATE_COLOURS[fate]]},
      {
        header: 'DRAIN',
        cell: ({drain}) => (drain ? verdictWords(drain).replaceAll(' ', hasHeaders ? ' ' : '-') : null),
        isShown: plan.workload !== undefined,
      },
      {header: 'MACHINESET', cell: ({machineSet}) => machineSet, isShown: ifUseful(hasSets)},
      {header: 'NODE', cell: ({node}) => node, isShown: isWide},
      {header: 'PHASE', cell: ({phase}) => phase, isShown: isWide},
      {header: 'VERSION', cell: ({version}) => version, isShown: isWide},
      {
        header: 'ZONE',
        cell: ({failureDomain}) => failureDomain,
        isShown: !hasHeaders || ifUseful(plan.failureDomains.length > 0),
      },
      ...(plan.spreads ?? []).map(({label}) => ({
        header: label.replace(/^.*\//, '').toUpperCase(),
        cell: ({labels}: PlannedMachine) => labels?.[label] ?? null,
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

export function groupView(plan: Plan, options: TableOptions, mayOfferScaling = true): string {
  const focus = plan.machines.find(({name}) => name === plan.focus);
  const summary = [
    focus ? standingText(plan, focus) : '',
    focus?.drain && (focus.fate === 'keep' || focus.fate === 'later')
      ? 'Its drain is forecast as if it alone were removed.'
      : '',
    verdict(plan),
    setsText(plan),
    stepsText(plan),
    spreadText(plan),
    ...(plan.spreads ?? [])
      .filter(({label}) => label !== 'zone' || plan.failureDomains.length === 0)
      .map(({label, values}) => `By ${label}: ${describeSpread(values)}`),
    workloadText(plan),
  ];
  const {command} = plan.replicas;
  const offersScaling =
    mayOfferScaling && !focus && invitesScaling(plan) && plan.findings.every(({fix}) => fix !== command);
  return paragraphs(
    options.colours.bold(safe(headline(plan))),
    plan.machines.length > 0 ? rankingTable(plan, options) : 'It has no Machines.',
    summary.map((line) => wrapped(safe(line), options)),
    podTable(plan.machines, options),
    plan.findings.map((finding) =>
      findingText(mayOfferScaling || finding.fix !== command ? finding : {...finding, fix: null}, options),
    ),
    command && offersScaling ? `To scale: ${safe(command)}` : '',
    plan.removeCommand ? `To remove exactly ${focus ? 'this one' : 'these'}: ${safe(plan.removeCommand)}` : '',
  );
}
