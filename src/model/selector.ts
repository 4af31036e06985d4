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
