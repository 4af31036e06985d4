import {machinesWith} from '../controllers/prediction.js';
import {withFate} from '../model/fates.js';
import {targetName} from '../model/kinds.js';
import {MACHINE} from '../model/objects.js';
import type {Plan, PlanList} from '../plan/plan.js';
import {listed} from '../util/words.js';
import {findingsText} from './finding-views.js';
import {serialised} from './safe-text.js';
import {planListDocument} from './documents/plans.js';
import {groupView, rankingTable} from './group-view.js';
import {overviewTable} from './overview.js';
import {notice} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';

export const FORMATS = ['table', 'wide', 'json', 'yaml', 'name'] as const;
export type Format = (typeof FORMATS)[number];

/** Data for stdout, and notices for stderr. */
export interface Rendered {
  readonly data: string;
  readonly notices: readonly string[];
}

export interface ViewOptions {
  readonly format: Format;
  readonly hasHeaders: boolean;
  readonly showsNamespace: boolean;
  readonly stdout: Style;
  readonly stderr: Style;
}

export function machineResourceName(name: string, apiGroup: string = MACHINE.apiGroup): string {
  return `machine.${apiGroup}/${safe(name)}`;
}

export function explainView(list: PlanList, isOverview: boolean, options: ViewOptions): Rendered {
  const {format, hasHeaders, stdout, stderr} = options;
  const notices = findingsText(list.findings, list, stderr);
  if (format === 'json' || format === 'yaml')
    return {data: serialised(planListDocument(list, stdout.flags), format), notices};
  if (format === 'name') {
    const names = list.plans.flatMap(({machines}) =>
      machinesWith(machines, 'delete').map(({name, type}) => machineResourceName(name, type.apiGroup)),
    );
    return {data: names.join('\n'), notices: [...notices, ...list.plans.flatMap((plan) => inexactness(plan, stderr))]};
  }

  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders};
  const [plan] = list.plans;
  if (!plan) return {data: '', notices};
  if (isOverview) return {data: overviewTable(list.plans, options.showsNamespace, tableOptions), notices};
  if (hasHeaders) return {data: groupView(plan, tableOptions), notices};
  return {
    data: rankingTable(plan, tableOptions),
    notices: findingsText(plan.findings, plan, stderr),
  };
}

function inexactness({certainty, group, machines}: Plan, style: Style): string[] {
  if (certainty === 'exact') return [];
  const others = withFate(machines, 'maybe', 'later');
  const omitted = others.length > 0 ? ` Not listed, but at risk: ${listed(others)}.` : '';
  return [notice('warning', `The plan for ${targetName(group)} is not exact (${certainty}).${omitted}`, style)];
}
