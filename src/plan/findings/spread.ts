import {machinesWith, type Prediction} from '../../controllers/prediction.js';
import {type Fate, withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {compareText, groupBy, sumBy} from '../../util/collections.js';
import {labelValue} from '../labels.js';
import type {DomainSpread, Plan} from '../plan.js';

/** Machines per failure domain, leaving out those that are already deleting. */
export function domainSpread({entries}: Prediction): DomainSpread[] {
  const hasDomains = entries.some(({fate, machine}) => fate !== 'deleting' && machine.failureDomain !== undefined);
  return hasDomains ? spreadOver(entries, ({machine}) => machine.failureDomain ?? null) : [];
}

export function labelSpread({machines, snapshot}: Plan, label: string): DomainSpread[] {
  return spreadOver(machines, ({machine}) => labelValue(snapshot, machine, label) ?? null);
}

function spreadOver<Item extends {readonly fate: Fate}>(
  items: readonly Item[],
  valueOf: (item: Item) => string | null,
): DomainSpread[] {
  return [
    ...groupBy(
      items.filter(({fate}) => fate !== 'deleting'),
      valueOf,
    ),
  ]
    .sort(([a], [b]) => compareText(a ?? '\uffff', b ?? '\uffff'))
    .map(([name, inDomain]) => {
      const max = inDomain.length - withFate(inDomain, 'delete').length;
      return {name, before: inDomain.length, after: {min: max - withFate(inDomain, 'maybe').length, max}};
    });
}

export function describeSpread(domains: readonly DomainSpread[]): string {
  const after = ({min, max}: DomainSpread['after']): string => (min === max ? `${max}` : `${min}..${max}`);
  return domains.map((domain) => `${domain.name ?? '(none)'} ${domain.before} -> ${after(domain.after)}`).join(', ');
}

export function spreadFindings(prediction: Prediction): Finding[] {
  const domains = domainSpread(prediction).filter(({name}) => name !== null);
  const going = withFate(prediction.entries, 'delete');
  if (domains.length < 2 || going.length === 0) return [];
  const skew = (highs: number[], lows: number[] = highs): number => Math.max(...highs) - Math.min(...lows);
  const before = domains.map((domain) => domain.before);
  // Only a skew that holds however the ties fall is reported.
  const skewAfter = skew(
    domains.map(({after}) => after.min),
    domains.map(({after}) => after.max),
  );
  const survivors = sumBy(domains, ({after}) => after.max);
  if (skewAfter <= Math.max(skew(before), leastSkew(before, survivors))) return [];

  const message = `The spread over failure domains widens (${describeSpread(domains)}). Marking other Machines would avoid that.`;
  // The controller's own choice in a healthy group is no cause for a warning.
  const severity = going.some(({mark}) => mark) ? 'warning' : 'info';
  return [finding(severity, 'zone-imbalance', message, {machines: machinesWith(going, 'delete')})];
}

/** The skew that is left when every deletion comes from the fullest domain. */
function leastSkew(sizes: readonly number[], survivors: number): number {
  const ascending = sizes.toSorted((a, b) => a - b);
  let left = survivors;
  const kept = ascending.map((size, index) => {
    const share = Math.min(size, Math.floor(left / (ascending.length - index)));
    left -= share;
    return share;
  });
  return Math.max(...kept) - Math.min(...kept);
}
