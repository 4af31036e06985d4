import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {Compactor} from '../../src/read/files/compactor.js';
import {CAPTURE_TIME, recordings} from '../support/data.js';
import {Sandbox} from '../support/sandbox.js';

function compact(text, chunkSize) {
  const [compactor, bytes] = [new Compactor(), Buffer.from(text)];
  for (let start = 0; start < bytes.length; start += chunkSize) compactor.add(bytes.subarray(start, start + chunkSize));
  return compactor.bytes.toString();
}

test('any JSON keeps its meaning, wherever the chunks end', () => {
  const tricky = fc.string({unit: fc.constantFrom(...'{}[]"\\ é😀')});
  const items = fc.array(fc.dictionary(tricky, fc.oneof(tricky, fc.jsonValue({maxDepth: 3}))));
  const property = fc.property(items, fc.integer({min: 1, max: 50}), (values, chunkSize) => {
    const text = JSON.stringify({items: values}, null, 4);
    expect(JSON.parse(compact(text, chunkSize))).toEqual(JSON.parse(text));
  });
  fc.assert(property, {seed: 3, numRuns: 200});
});

test.each(['{"items": [{"a": 1,}, {"b": ', `{"items": [${'{"a": '.repeat(200)}1${'}'.repeat(200)}]}`])(
  'what the parser has to refuse is left for it (%#)',
  (text) => {
    expect(compact(text, 7)).toBe(text);
  },
);

test('a dump that is large enough to be compacted gives the same plans, with the authors of marks', async () => {
  const sandbox = new Sandbox();
  const text = JSON.stringify(
    {apiVersion: 'v1', items: recordings('live-1.13.jsonl.gz', 'changes')[0].objects, kind: 'List'},
    null,
    4,
  );
  const planned = (input) => sandbox.json(`explain -f - --now ${CAPTURE_TIME}`, {input});
  const expected = await planned(text);
  expect(expected.items.flatMap(({machines}) => machines).some(({mark}) => mark?.author)).toBe(true);
  expect(await planned(text.replace('[', `[${' '.repeat(41 * 1024 * 1024)}`))).toEqual(expected);
});
