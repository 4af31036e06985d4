import {isDeepStrictEqual} from 'node:util';
import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {withoutUnreadFields} from '../../src/model/decode/machine.js';
import {Compactor, withItems} from '../../src/read/files/compactor.js';
import {createDecoder} from '../../src/read/objects/snapshot-of.js';
import {CAPTURE_TIME, recordings, recordingsIn} from '../support/data.js';
import {Sandbox} from '../support/sandbox.js';

const PADDING = ' '.repeat(17 * 1024 * 1024);

function compact(text, chunkSize) {
  const [compactor, bytes] = [new Compactor(), Buffer.from(text)];
  for (let start = 0; start < bytes.length; start += chunkSize) compactor.add(bytes.subarray(start, start + chunkSize));
  return compactor;
}

test('any JSON keeps its meaning, wherever the chunks end', () => {
  const tricky = fc.string({unit: fc.constantFrom(...'{}[]"\\ é😀')});
  const items = fc.array(fc.dictionary(tricky, fc.oneof(tricky, fc.jsonValue({maxDepth: 3}))));
  const property = fc.property(items, fc.integer({min: 1, max: 50}), (values, chunkSize) => {
    const text = JSON.stringify({items: values}, null, 4);
    const {bytes, items} = compact(text, chunkSize);
    expect(withItems(JSON.parse(bytes.toString()), items)).toEqual(JSON.parse(text));
  });
  fc.assert(property, {seed: 3, numRuns: 200});
});

test.each(['{"items": [{"a": 1,}, {"b": ', `{"items": [${'{"a": '.repeat(200)}1${'}'.repeat(200)}]}`])(
  'what the parser has to refuse is left for it (%#)',
  (text) => {
    expect(compact(text, 7).bytes.toString()).toBe(text);
  },
);

test('every recorded Machine decodes the same without the fields that are dropped', () => {
  const machines = Object.values({...recordingsIn('health'), ...recordingsIn('runs')})
    .flat()
    .flatMap(({objects}) => objects.filter(({kind}) => kind === 'Machine'));
  const decoder = createDecoder();
  const differ = (one) => !isDeepStrictEqual(decoder.decode(withoutUnreadFields(one)), decoder.decode(one));
  expect(machines.length).toBeGreaterThan(1000);
  expect(machines.filter(differ)).toEqual([]);
});

test('a large dump in a folder that is cut off is not passed over', async () => {
  const sandbox = new Sandbox();
  const items = recordings('live-1.13.jsonl.gz', 'changes')[0].objects;
  const text = JSON.stringify({apiVersion: 'v1', items, kind: 'List'});
  sandbox.write('bundle/whole.json', text);
  sandbox.write('bundle/cut.json', text.slice(0, text.lastIndexOf(']')) + PADDING);
  const {code, stderr} = await sandbox.run('explain -f bundle');
  expect([code, stderr]).toEqual([1, expect.stringContaining('cut.json seems to be cut off')]);
});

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
  expect(await planned(text.replace('[', `[${PADDING}`))).toEqual(expected);
});
