import {withFate} from '../model/fates.js';
import {MACHINE} from '../model/objects.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan, PlanList} from '../plan/types.js';
import {listed} from '../util/words.js';
import {toDocument} from './documents.js';
import {groupView, rankingTable} from './group-view.js';
import {overviewTable} from './overview.js';
import {findingText, notice} from './prose.js';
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
  const notices = list.findings.map((finding) => findingText(finding, stderr));
  if (format === 'json' || format === 'yaml') return {data: toDocument(list, format), notices};
  if (format === 'name') {
    const names = list.items.flatMap(({machines, target}) =>
      withFate(machines, 'delete').map(({name}) => machineResourceName(name, target.apiGroup)),
    );
    return {data: names.join('\n'), notices: [...notices, ...list.items.flatMap((plan) => inexactness(plan, stderr))]};
  }

  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders};
  const [plan] = list.items;
  if (!plan) return {data: '', notices};
  if (isOverview) return {data: overviewTable(list.items, options.showsNamespace, tableOptions), notices};
  if (hasHeaders) return {data: groupView(plan, tableOptions), notices};
  return {
    data: rankingTable(plan, tableOptions),
    notices: plan.findings.map((finding) => findingText(finding, stderr)),
  };
}

function inexactness({certainty, target, machines}: Plan, style: Style): string[] {
  if (certainty === 'exact') return [];
  const others = withFate(machines, 'maybe', 'later');
  const omitted = others.length > 0 ? ` Not listed, but at risk: ${listed(others)}.` : '';
  return [notice('warning', `The plan for ${targetNameOf(target)} is not exact (${certainty}).${omitted}`, style)];
}
