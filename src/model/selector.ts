import {containsAll, type StringMap} from '../util/json.js';

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** A Kubernetes label selector. An empty one matches everything. */
export interface LabelSelector {
  readonly labels: StringMap;
  readonly requirements: readonly Requirement[];
}

export function isEmptySelector({labels, requirements}: LabelSelector): boolean {
  return Object.keys(labels).length + requirements.length === 0;
}

/** Kubernetes rejects any other, and whoever uses it then matches nothing. */
export function isValidSelector({requirements}: LabelSelector): boolean {
  return requirements.every(({operator, values}) =>
    (values.length > 0 ? ['In', 'NotIn'] : ['Exists', 'DoesNotExist']).includes(operator),
  );
}

/** `Gt` and `Lt` occur only in node affinities. */
export function meets(labels: StringMap, {key, operator, values}: Requirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (operator === 'Gt' || operator === 'Lt')
    return /^-?\d+$/.test(value ?? '') && Math.sign(Number(value) - Number(values[0])) === (operator === 'Gt' ? 1 : -1);
  const isListed = value !== undefined && values.includes(value);
  return operator === 'In'
    ? isListed
    : operator === 'NotIn'
      ? !isListed
      : operator === (value === undefined ? 'DoesNotExist' : 'Exists');
}

export function selects(selector: LabelSelector, labels: StringMap): boolean {
  return (
    containsAll(labels, selector.labels) && selector.requirements.every((requirement) => meets(labels, requirement))
  );
}

/** No real key has a colon. */
export const NODE_PREFIX = 'node:';

export function isOfNode(key: string): boolean {
  return key.startsWith(NODE_PREFIX);
}

const KEY = String.raw`((?:${NODE_PREFIX})?[\w][\w./-]*)`;
const EXISTENCE = new RegExp(String.raw`^(!?)\s*${KEY}$`);
const COMPARISON = new RegExp(String.raw`^${KEY}\s*(==?|!=|<|>)\s*([\w.-]*)$`);
const MEMBERSHIP = new RegExp(String.raw`^${KEY}\s+(in|notin)\s*\(([\w.,\s-]*)\)$`);
const OPERATORS: StringMap = {'=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '<': 'Lt', '>': 'Gt'};

export function termsOf(selector: string): string[] {
  return selector.split(/,(?![^(]*\))/).map((term) => term.trim());
}

export function namesNodeLabel(term: string): boolean {
  return term.includes(NODE_PREFIX);
}

/** kubectl's syntax, for a selector that has to work on a dump too. Undefined if it is not valid, or is empty. */
export function parseSelector(text: string): LabelSelector | undefined {
  const terms = termsOf(text);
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
