import {expect, test} from '@jest/globals';
import {load} from 'js-yaml';
import {markListDocument} from '../../src/output/documents/listings.js';
import {findMarks} from '../../src/plan/mark-list.js';
import {asList, DAY, LEGACY_MARK, machinePool, MARK, NOW, settled} from '../support/builders.js';
import {snapshotFrom} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';
import {marked} from '../support/situations.js';

const web = settled([marked('a', {marked: '2026-05-30T00:00:00Z disk'}), {name: 'b', labels: {[MARK]: ''}}, 'c']);
const run = (words, objects = web('v1beta2')) =>
  new Sandbox().run(`marks -f - --now ${NOW} ${words}`, {input: asList(objects)});

test.each([
  [['next', 'parked'], settled([marked('a'), marked('b'), 'c']), 'v1.13.4'],
  [['spent', 'parked'], settled([marked('a', {deleting: true}), marked('b'), 'c']), 'v1.13.4'],
  [['maybe-next', 'maybe-next'], settled([marked('a', {age: DAY}), marked('b', {age: DAY})]), 'v1.1.0'],
  [['unknown'], machinePool([marked('a')]), 'v1.13.4'],
  [['unknown'], (api) => settled([marked('a')])(api).filter(({kind}) => kind === 'Machine'), 'v1.13.4'],
  [['next', 'ignored'], settled([{name: 'a', annotations: {[LEGACY_MARK]: 'yes'}}, marked('b')]), 'v0.3.3'],
])('what the marks will do: %j', (effects, build, release) => {
  const snapshot = snapshotFrom(build('v1beta2'), {release});
  const {items} = markListDocument(snapshot, findMarks(snapshot, {}).marks, {});
  expect(items.map(({effect}) => effect)).toEqual(effects);
});

test('the table, with a fix for each look-alike', async () => {
  const {stdout} = await run('');
  expect(stdout).toMatch(
    /^fleet +a +mark +2d +goes at the next scale-down \(3 -> 2\); value "2026-05-30T00:00:00Z disk"$/m,
  );
  expect((await run('--no-headers')).stdout).toMatch(
    /^fleet +a +md\/web +mark +- +2d +"2026-05-30T00:00:00Z disk" +goes at the next scale-down \(3 -> 2\)$/m,
  );
  expect(stdout).toMatch(/^Fix the label on b:\n {2}kubectl label /m);
});

test('the JSON that scripts depend on, and the same as YAML', async () => {
  const list = JSON.parse((await run('-o json')).stdout);
  const group = {kind: 'MachineDeployment', namespace: 'fleet', name: 'web'};
  expect(list).toMatchObject({
    apiVersion: 'capi-scaledown/v1',
    kind: 'MarkList',
    items: [
      {
        type: 'mark',
        namespace: 'fleet',
        machine: 'a',
        group,
        key: MARK,
        author: null,
        time: '2026-05-30T00:00:00Z',
        effect: 'next',
      },
      {type: 'label', machine: 'b', value: '', effect: 'ignored'},
    ],
  });
  expect(load((await run('-o yaml')).stdout)).toEqual(list);
});

test('-o name prints the Machines that are really marked', async () => {
  expect(await run('-o name')).toMatchObject({
    stdout: 'machine.cluster.x-k8s.io/a\n',
    stderr: expect.stringContaining('1 look-alike'),
  });
});

test('no marks is no error, but no Machines is', async () => {
  expect(await run('', settled(['a'])('v1beta2'))).toEqual({
    code: 0,
    stdout: '',
    stderr: 'No marks found in standard input.\n',
  });
  expect(await run('', web('v1beta2').slice(0, 3))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('the dump has no Machines'),
  });
});
