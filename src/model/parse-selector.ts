import type {StringMap} from '../util/json.js';
import type {LabelSelector, Requirement} from './selector.js';

const KEY = String.raw`([\w][\w./-]*)`;
const EXISTENCE = new RegExp(String.raw`^(!?)\s*${KEY}$`);
const COMPARISON = new RegExp(String.raw`^${KEY}\s*(==?|!=|<|>)\s*([\w.-]*)$`);
const MEMBERSHIP = new RegExp(String.raw`^${KEY}\s+(in|notin)\s*\(([\w.,\s-]*)\)$`);
const OPERATORS: StringMap = {'=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '<': 'Lt', '>': 'Gt'};

/** kubectl's syntax, for a selector that has to work on a dump too. Undefined if it is not valid, or is empty. */
export function parseSelector(text: string): LabelSelector | undefined {
  const terms = text.split(/,(?![^(]*\))/).map((term) => term.trim());
  const requirements = terms.flatMap((term): Requirement[] => {
    const [, negation, present] = EXISTENCE.exec(term) ?? [];
    if (present) return [{key: present, operator: negation ? 'DoesNotExist' : 'Exists', values: []}];
    const [, key, operator = '', values = ''] = COMPARISON.exec(term) ?? MEMBERSHIP.exec(term) ?? [];
    return key
      ? [{key, operator: OPERATORS[operator] ?? '', values: values.split(',').map((value) => value.trim())}]
      : [];
  });
  return requirements.length === terms.length ? {labels: {}, requirements} : undefined;
}
