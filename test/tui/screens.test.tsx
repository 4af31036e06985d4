import {afterEach, describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {cleanup, render} from 'ink-testing-library';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {Store} from '../../src/tui/store.js';
import {shortener} from '../../src/tui/text.js';
import {App} from '../../src/tui/views/app.js';
import {controlPlane, deployment, machinePool, settled, together} from '../support/builders.js';
import {snapshotFrom} from '../support/planning.js';
import {eventually} from '../support/sandbox.js';
import {BLOCKING, withMember, workloadWith, worldOf} from '../support/workload.js';

afterEach(cleanup);

const snapshotOf = (build) => snapshotFrom(build('v1beta2'), {release: 'v1.13.4'});

async function show(build, target?, session?, drainFeed?) {
  const listeners = [];
  const feed = {
    current: {snapshot: snapshotOf(build)},
    subscribe: (listener) => listeners.push(listener) && (() => undefined),
  };
  const store = new Store({
    feed,
    session,
    drainFeed,
    flags: {},
    target: parseTarget(target ? [target] : []),
  });
  const {stdin, lastFrame, frames} = render(<App store={store} colours={picocolors.createColors(false)} />);
  await eventually(() => expect(stdin.listenerCount('readable')).toBeGreaterThan(0));
  return {
    store,
    frames,
    type: (text) => stdin.write(text),
    sees: (pattern) => eventually(() => expect(lastFrame()).toMatch(pattern) ?? lastFrame(), 10_000),
    update(next, problem?) {
      feed.current = {snapshot: snapshotOf(next), problem};
      listeners.forEach((listener) => listener());
    },
  };
}

const web = settled(['b', 'a', 'c']);

describe('the list of groups', () => {
  test('filters, opens a group and comes back to it', async () => {
    const {type, sees} = await show(together(controlPlane([...'xyz']), web, machinePool(['p'])));
    await sees(/> kcp\/cp +3 .*\n +md\/web +3 +Random +0 +- +a .*\n +mp\/pool .* unknown/);
    type('/WEB\r');
    expect(await sees('Filter: WEB')).not.toContain('kcp/cp');
    type('\r');
    await sees('md/web  3 -> 2 replicas · Random · exact');
    type('\u001B');
    await sees('> md/web');
  });
});

describe('the first screen', () => {
  const racks = settled([...'xxyy'].map((rack, index) => ({name: `m${index}`, labels: {rack}})));

  test.each([['node-m2'], ['rack=y']])('finds a Machine by %s, and opens its group there', async (text) => {
    const {type, sees} = await show(together(controlPlane([...'abc']), racks));
    type(`/${text}\r`);
    await sees('> machine/m2  node/node-m2  in md/web');
    type('\r');
    await sees(/> +3 +m2 [^]*Labels: rack=y /);
  });

  test('sorts', async () => {
    const {type, sees} = await show(together(controlPlane([...'abc']), racks));
    type('sss');
    await sees(/md\/web .*\n> kcp\/cp[^]*Sorted by size/);
  });

  test('b selects evenly over a label', async () => {
    const {type, sees} = await show(racks, 'web');
    type('-brack\r');
    await sees(/\* 1 +m0 +delete .*\n.*\* 2 +m2 +delete [^]*By rack: x 2 -> 1, y 2 -> 1/);
  });
});

describe('a ranking', () => {
  test('the cut line follows the selection', async () => {
    const {type, sees} = await show(settled([...'abcde']), 'md/web');
    type('G G G ');
    await sees(/c +delete .*\n.*d +delete .*\n.*e +delete .*\n── cut at 2: 3 go/);
    type('+');
    await sees('The count follows the selection');
  });

  test('in another order, the cut line divides no rows', async () => {
    const {type, sees} = await show(web, 'md/web');
    type('ss');
    await sees(/sorted by age\) ─+\n.* b +keep .*\n.* a +delete/);
  });

  test('the cut line moves with the count, and the policy is labelled as a what-if', async () => {
    const {type, sees} = await show(web, 'md/web');
    await sees(/ a +delete .*\n── cut at 2: 1 goes ─+\n.* b +keep/);
    type('-');
    await sees(/ b +delete .*\n── cut at 1: 2 go ─+\n.* c +keep/);
    type('+p');
    await sees(/Newest \(what if\).*\n.*\n.* c +delete/);
    type('pp');
    await sees('· Random · exact');
  });

  test('a selection previews as marked, and the cursor follows the Machine', async () => {
    const {type, sees} = await show(web, 'md/web');
    type('G ');
    await sees(/>\* 1 +c +delete .* selected: as if marked/);
    type(' ');
    await sees(/> {2}3 +c +keep/);
  });

  test('cursor and selection stay on their Machines through an update, and a namesake inherits neither', async () => {
    const {type, sees, update} = await show(settled(['a', 'b', 'c', 'd']), 'machine/b');
    type(' G');
    await sees(/> {2}4 +d/);
    update(settled(['a', 'b', 'c', {name: 'd', marked: true}]));
    await sees(/ \* 1 +b .*\n.*\n> {2}2 +d/);
    update(settled(['a', {name: 'b', patch: {metadata: {uid: 'another'}}}, 'c', 'd']));
    expect(await sees(/> {2}4 +d/)).not.toContain('selected');
  });

  test("a rollout shows each Machine's set, and the findings", async () => {
    const {sees} = await show(
      deployment([{template: 'v1', machines: ['a', 'b']}, {machines: [{name: 'c', node: null}]}], {replicas: 2}),
      'web',
    );
    await sees(/a +delete +web-0 [^]*b +later +web-0 [^]*c +keep +web-1 [^]*warning: A rollout is under way/);
  });

  test('a control plane shows its steps', async () => {
    const {sees} = await show(controlPlane([...'abc']), 'kcp/cp');
    await sees(/STEP .*\n> +1 +a .*\n +2 +b .*\n── cut .*\n +- +c [^]*One at a time: 1\. a; 2\. b/);
  });

  test('only the visible rows are drawn', async () => {
    const {type, sees} = await show(
      settled(Array.from({length: 1000}, (_, index) => ({name: `m${1000 + index}`, age: 60}))),
      'web',
    );
    type('G');
    expect((await sees(/> +1000 +m1999/)).split('\n')).toHaveLength(23);
    await sees('(further up)');
  });

  test('wide characters and hostile text keep the columns in line', async () => {
    const {sees} = await show(
      settled([
        {name: 'a', zone: '東京-1'},
        {name: 'b', zone: 'x\u001B[2J'},
      ]),
      'web',
    );
    const frame = await sees('healthy');
    const offsets = frame
      .split('\n')
      .filter((line) => /\dd +healthy/.test(line))
      .map((line) => stringWidth(line.split('healthy')[0]));
    expect([offsets.length, new Set(offsets).size, frame.includes('\u001B')]).toEqual([2, 1, false]);
  });

  test('the group disappears', async () => {
    const {sees, update} = await show(web, 'web');
    update(controlPlane(['a']));
    await sees(/> kcp\/cp[^]*md\/web no longer exists/);
  });
});

describe('the writing keys', () => {
  const session = {dryRun: 'none'};

  test('when read-only, show the plan and the command', async () => {
    const {type, sees, store} = await show(web, 'machine/c');
    type('px');
    await sees(
      /from 3 to 2: c \(named\) would go[^]*real delete policy[^]*scale md\/web from 3 to 2[^]*\$ kubectl capi-scaledown remove machine\/c/,
    );
    expect(store.mayConfirm()).toBe(false);
  });

  test('r shows a surge, R a deletion, and e puts a reason into both', async () => {
    const {type, sees} = await show(web, 'machine/c', session);
    type('rebad y\r');
    await sees(/successor first[^]*Reason: bad y[^]*from 3 to 4[^]*replace machine\/c '--reason=bad y'/);
    type('nR');
    await sees(/delete first[^]*delete machine\/c[^]*--no-surge/);
  });

  test('a refusal cannot be confirmed', async () => {
    const {type, sees} = await show(settled(['a', 'b'], {cluster: {spec: {paused: true}}}), 'machine/b', session);
    type('x');
    expect(await sees(/Refused[^]*is paused/)).not.toContain('y confirm');
  });

  test('a y that comes with the key, before the plan is shown, does nothing', async () => {
    const {type, sees, store} = await show(web, 'web', session);
    type('xy');
    await sees('y confirm');
    expect(store.state.isWriting).toBe(false);
  });

  test('a plan that changes under the question is shown anew, and a y on its way does not count', async () => {
    const {type, sees, update, store} = await show(web, 'machine/c', session);
    type('m');
    await sees('y confirm');
    update(settled(['b', {name: 'a', marked: true}, 'c']));
    store.press('y', {pageSize: 10, overlayOverflow: 5});
    await sees(/The plan changed[^]*will not be honoured[^]*y confirm/);
    expect(store.state.isWriting).toBe(false);
  });

  test('are off while the data is stale', async () => {
    const {type, sees, update, store} = await show(web, 'web', session);
    type('m');
    await sees('y confirm');
    update(web, 'connection refused');
    expect(await sees(/STALE[^]*Writing is off. connection refused/)).not.toContain('y confirm');
    type('ynm');
    expect(await sees('q quit')).not.toContain('m mark');
    expect([store.state.isWriting, store.state.overlay]).toEqual([false, undefined]);
  });
});

test('no run of keys breaks the screen', async () => {
  const {store, frames} = await show(together(controlPlane([...'xyz']), web, machinePool([])));
  const keys = fc.constantFrom(
    ...'jkgG/+-p dmuxyn?zsbrRe',
    '<enter>',
    '<enter>',
    '<escape>',
    '<page-down>',
    '<backspace>',
  );
  let failure;
  store.finished.catch((error) => (failure = error));
  for (const key of fc.sample(keys, {seed: 1, numRuns: 300})) {
    store.press(key, {pageSize: 10, overlayOverflow: 5});
    await new Promise(setImmediate);
  }
  expect([failure, frames.length > 50]).toEqual([undefined, true]);
  expect(
    frames.filter(
      (frame) => frame.split('\n').length !== 23 || frame.split('\n').some((line) => stringWidth(line) > 100),
    ),
  ).toEqual([]);
});

test.each([
  [['cluster-workers-general-purpose-aaaaa', 'cluster-workers-general-purpose-bbbbb']],
  [['aaaaa-cluster-workers-general-purpose', 'bbbbb-cluster-workers-general-purpose']],
  [['cluster-workers-general-a-purpose-large-memory', 'cluster-workers-general-b-purpose-large-memory']],
])('long names are cut where they still differ: %j', (names) => {
  const cut = names.map(shortener(names, 16));
  expect([new Set(cut).size, cut.map((name) => stringWidth(name))]).toEqual([2, [16, 16]]);
});

test('a blocked drain that is found while the user is being asked puts the question again', async () => {
  const build = withMember(settled(['a', 'b']));
  let arrive;
  const drainFeed = (snapshot) =>
    new Promise((resolve) => (arrive = () => resolve(worldOf(snapshot, workloadWith(['a', 'b'], BLOCKING)))));
  const {type, sees, store} = await show(build, 'md/web', {dryRun: 'none'}, drainFeed);
  await sees(/Drain: reading/);
  type('x');
  await sees(/still being read[^]*y confirm/);
  arrive();
  await sees(/The plan changed[^]*deletion of a is blocked/);
  expect(store.state.overlay.hasChanged).toBe(true);
});
