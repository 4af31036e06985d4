/** The part of RFC 6902 that a class may use. Nothing is changed in place, so renderings share what they have in common. */

import {Allowance, checkNesting, fail, unsupported} from '../../go-template/limits.js';
import {entryOf, isList} from '../../go-template/values.js';
import {printableField} from '../../model/field-names.js';
import {isJsonObject, textAt, without} from '../../util/json.js';

export interface Write {
  readonly patch: string;
  readonly op: string;
  readonly path: readonly string[];
  readonly value: unknown;
}

export function pathOfOperation(operation: unknown): string[] {
  const [, ...keys] = (textAt(operation, 'path') ?? '').split('/');
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function withWrite(root: unknown, {op, path, value}: Write, allowance: Allowance): unknown {
  checkNesting(path.length);
  const missing = (): never =>
    fail(
      `cannot ${op} ${printableField(path.join('.'))}, as ${op === 'add' ? 'the field above it' : 'that field'} is not there`,
    );
  const below = (holder: unknown, [key = '', ...rest]: readonly string[]): unknown => {
    const isLast = rest.length === 0;
    const inserts = isLast && op === 'add';
    const written = (child: unknown): unknown[] => (isLast ? (op === 'remove' ? [] : [value]) : [below(child, rest)]);
    if (isJsonObject(holder)) {
      allowance.spend(Object.keys(holder).length / 8);
      if (!inserts && !Object.hasOwn(holder, key)) missing();
      const children = written(entryOf(holder, key));
      return children.length > 0 ? {...holder, [key]: children[0]} : without(holder, key);
    }
    if (!isList(holder)) return holder === null ? unsupported('a path through a null') : missing();
    allowance.spend(holder.length / 8);
    const index = key === '-' && inserts ? holder.length : /^\d+$/.test(key) ? Number(key) : Infinity;
    if (index >= holder.length + Number(inserts)) missing();
    return holder.toSpliced(index, Number(!inserts), ...written(holder[index]));
  };
  return below(root, path);
}
