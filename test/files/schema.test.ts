import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import * as v from 'valibot';
import {count, flag, list, maybe, record, section, text, time} from '../../src/util/schema.js';

test('a record accepts and reads what a plain object schema does', () => {
  const fields = {name: v.string(), text, count, time, flag, names: list(v.string()), word: maybe(v.string())};
  const optional = {text, count};
  const quick = record({...fields, inner: section(optional)});
  const plain = v.object({...fields, inner: v.nullish(v.object(optional), {})});

  const anything = fc.constantFrom(null, '', 'a', 0, -1, 1.5, true, [], [1], {}, '2026-13-01T00:00:00Z');
  const usually = (...values) =>
    fc.oneof({arbitrary: fc.constantFrom(...values), weight: 6}, {arbitrary: anything, weight: 1});
  const document = fc.record(
    {
      name: usually('web'),
      text: usually('a', ''),
      count: usually(0, 3),
      time: usually('2026-01-01T00:00:00Z'),
      flag: usually(true, false),
      names: usually(['a'], []),
      word: usually('a', ''),
      inner: usually({text: 'a'}, {count: 2}, {count: 'two'}),
      unread: anything,
    },
    {requiredKeys: []},
  );
  const outcome = (schema, input) => {
    const {success, output, issues} = v.safeParse(schema, input);
    return success ? {output} : {fields: issues.map((issue) => v.getDotPath(issue))};
  };
  const property = fc.property(document, (input) => {
    expect(outcome(quick, input)).toEqual(outcome(plain, input));
  });
  fc.assert(property, {seed: 8, numRuns: 500});
});
