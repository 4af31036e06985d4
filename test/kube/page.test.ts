import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {takeItems} from '../../src/kube/page.js';

function readPage(text) {
  const taken = [];
  const rest = JSON.parse(takeItems(Buffer.from(text), (item) => taken.push(item)));
  return {taken, whole: {...rest, items: [...taken, ...rest.items]}};
}

const machine = (name, more) => ({apiVersion: 'v1', kind: 'Machine', metadata: {name}, ...more});

test('all items but the last are handed over one by one', () => {
  const items = ['a', 'ä', 'c'].map((name) => machine(name));
  const page = {apiVersion: 'v1', items, kind: 'MachineList', metadata: {continue: 'next'}};
  expect(readPage(JSON.stringify(page))).toEqual({taken: items.slice(0, 2), whole: page});
});

test('a page reads as it would whole, whatever inside it looks like an item or a list', () => {
  const {item} = fc.letrec((tie) => ({
    item: fc
      .tuple(fc.oneof(fc.string(), fc.constant(`,${JSON.stringify(machine('quoted'))}`)), tie('more'))
      .map(([name, more]) => machine(name, more)),
    more: fc.oneof({maxDepth: 2}, fc.constant({}), fc.record({items: fc.array(tie('item'), {maxLength: 3})})),
  }));
  const items = fc.array(fc.oneof({arbitrary: item, weight: 9}, {arbitrary: fc.jsonValue({maxDepth: 1}), weight: 1}));
  const beside = fc.option(fc.record({items}), {nil: undefined, freq: 2});
  const property = fc.property(beside, items, beside, fc.constantFrom(0, 0, 2), (before, list, after, indent) => {
    const text = JSON.stringify({before, items: list, after, metadata: {}}, null, indent);
    expect(readPage(text).whole).toEqual(JSON.parse(text));
  });
  fc.assert(property, {seed: 5, numRuns: 300});
});

test('a page that is cut off anywhere never reads as a shorter list', () => {
  const text = JSON.stringify({items: ['a', 'b', 'c'].map((name) => machine(name)), metadata: {}});
  for (let length = 0; length < text.length; length++) expect(() => readPage(text.slice(0, length))).toThrow(/JSON/);
});
