/** "How many go?", "May we offer this command?" and "May this be allowed?" get the same answer wherever they are asked. */
import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {asList, controlPlane, DAY, deployment, machinePool, settled} from '../support/builders.js';
import {changing, manifestOf, objectOf} from '../support/changes.js';
import {plan, refusalCodes, removal, replacement} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';
import {atAutoscalerMinimum, inGit, marked, three} from '../support/situations.js';

const paused = (machines) => settled(machines, {cluster: {spec: {paused: true}}});
const surging = deployment([{template: 'v1', machines: ['a', 'b', 'c']}, {machines: ['z']}], {replicas: 3});

function run(build, words, files = {}) {
  const user = new Sandbox();
  for (const [name, objects] of Object.entries({'dump.json': build('v1beta2'), ...files}))
    user.write(name, asList(objects));
  return user.run(`${words} --capi-version v1.13.4`);
}

describe('how many go', () => {
  test.each([
    ['a paused group', paused([...'abcdefgh']), 'MachineDeployment', 'md/web', 2, 6],
    ['a pool without Machine objects', machinePool([], {patch: {spec: {replicas: 4}}}), 'MachinePool', 'mp/pool', 0, 4],
    ['a pool with them', machinePool([...'abc']), 'MachinePool', 'mp/pool', 2, 1],
    ['a tie', controlPlane([...'abcde'].map((name) => ({name, zone: name}))), 'KubeadmControlPlane', 'kcp/cp', 3, 2],
  ])('explain and diff count the same for %s', async (_, build, kind, target, replicas, most) => {
    const files = {'new.json': [manifestOf(objectOf(build('v1beta2'), kind), {spec: {replicas}})]};
    const commands = [`explain ${target} --replicas ${replicas} -f dump.json`, 'diff -f new.json --base dump.json'];
    for (const command of commands) {
      const [under, at] = await Promise.all(
        [most - 1, most].map((limit) => run(build, `${command} --max-deletions ${limit}`, files)),
      );
      expect([command, under.code, at.code]).toEqual([command, 3, 0]);
      expect(under.stderr).toContain(`but ${most} Machine`);
    }
  });

  test('the text of a tie has the number of the gate', async () => {
    const build = controlPlane([...'abcde'].map((name) => ({name, zone: name})));
    expect((await run(build, 'explain kcp/cp --replicas 3 -f dump.json')).stdout).toContain(
      '2 Machines would be deleted, picked from 5.',
    );
  });

  test('the text of a paused group says what goes afterwards', async () => {
    const {stdout} = await run(paused([...'abcdefgh']), 'explain md/web --replicas 2 -f dump.json');
    expect(stdout).toContain(
      'No Machine would be deleted now; up to 6 Machines would go once its controller runs again.',
    );
  });

  test('explain and diff have the same loss for any group and count', () => {
    const machine = fc.record({marked: fc.boolean(), deleting: fc.boolean(), age: fc.constantFrom(DAY, 2 * DAY)});
    const cases = fc.record({
      machines: fc.array(machine, {minLength: 2, maxLength: 6}),
      policy: fc.constantFrom('Random', 'Oldest', 'Newest'),
      isPaused: fc.boolean(),
      cut: fc.nat(),
    });
    const property = fc.property(cases, ({machines, policy, isPaused, cut}) => {
      const build = settled(
        machines.map((one, index) => ({name: `m${index}`, ...one})),
        {policy, cluster: {spec: {paused: isPaused}}},
      );
      const replicas = cut % machines.length;
      const [{change}] = changing(build, 'MachineDeployment', {spec: {replicas}}).items;
      const {sure, atMost} = plan(build, {replicas}).loss;
      expect([sure, atMost]).toEqual([change.deletes, change.deletes + change.mayDelete]);
    });
    fc.assert(property, {seed: 18, numRuns: 150});
  });
});

describe('what is offered', () => {
  test.each([
    ['a worker', three, 'z', true],
    ['a lone member of five', controlPlane([...'abcde']), 'a', false],
    ['a Machine of a paused group', paused([...'abz']), 'z', false],
    ['a Machine in a rollout', surging, 'b', false],
    ['a Machine behind a marked one', settled([marked('a'), 'b', 'z'], {policy: 'Oldest'}), 'z', true],
  ])('remove is offered for %s only if it would go ahead', (_, build, name, goesAhead) => {
    const isOffered = 'removeCommand' in plan(build, {target: `machine/${name}`});
    expect([isOffered, removal(build, name).refusals.length === 0]).toEqual([goesAhead, goesAhead]);
  });

  test('replace offers --no-surge only where that would go ahead', () => {
    const offers = (build, name) =>
      replacement(build, name).refusals.some(({message, fix}) => `${message} ${fix}`.includes('--no-surge'));
    expect([offers(inGit, 'z'), replacement(inGit, 'z', {noSurge: true}).refusals]).toEqual([true, []]);
    expect([offers(surging, 'z'), refusalCodes(replacement(surging, 'z', {noSurge: true}))]).toEqual([
      false,
      expect.arrayContaining(['rollout-in-progress']),
    ]);
  });

  test('remove --no-scale offers no replace that writes the count', () => {
    const [{fix}] = removal(atAutoscalerMinimum, 'z', {noScale: true}).refusals;
    expect(fix).toBe('kubectl capi-scaledown replace machine/z --no-surge -n fleet');
  });

  test('a suggestion takes over no value of --allow that its command rejects', () => {
    const [{fix}] = removal(atAutoscalerMinimum, 'z', {allow: ['quorum-lost', 'replicas-owned-elsewhere']}).refusals;
    expect(fix).toBe('kubectl capi-scaledown replace machine/z --allow=replicas-owned-elsewhere -n fleet');
  });

  test.each([
    ['explain md/web', three, /To scale: .* --context=prod --server=https:\/\/host$/m],
    ['explain machine/z', three, /To remove exactly this one: .* --context=prod/],
    ['explain md/other', (api) => three(api).slice(0, 1), /kubectl get .* --context=prod/],
  ])('with -f, %s keeps the connection and no credential', async (words, build, command) => {
    const {stdout, stderr} = await run(
      build,
      `${words} -f dump.json --context prod --token secret --server https://me:secret@host`,
    );
    expect(stdout + stderr).toMatch(command);
    expect(stdout + stderr).not.toContain('secret');
  });

  test.each([
    ['a plain plan', three, 'md/web', true],
    ['a paused group', paused([...'abz']), 'md/web', false],
    ['a rollout', surging, 'md/web', false],
    ['a tie', controlPlane([...'abc'].map((name) => ({name, zone: name}))), 'kcp/cp', false],
    ['a question about one Machine', three, 'machine/z', false],
  ])('the text and the JSON agree on scaling for %s', async (_, build, target, isOffered) => {
    const [text, json] = await Promise.all(
      ['table', 'json'].map((format) => run(build, `explain ${target} -f dump.json -o ${format}`)),
    );
    expect([text, json].map(({stdout}) => stdout.includes('kubectl scale'))).toEqual([isOffered, isOffered]);
  });
});

describe('what may be allowed', () => {
  test.each(['quorum-lost', 'rollout-in-progress'])('replace does not take --allow %s', async (code) => {
    expect(await new Sandbox().run(`replace z --allow ${code}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('provider-decides'),
    });
  });

  test.each([
    ['remove', surging, removal],
    ['remove', inGit, removal],
    ['remove', atAutoscalerMinimum, removal],
    ['replace', machinePool([...'abz']), replacement],
    ['replace', machinePool([...'abz']), (build, name) => replacement(build, name, {noSurge: true})],
  ])('%s and the TUI take what a refusal advises', async (command, build, attempt) => {
    const [, code] = /--allow ([\w-]+)/.exec(
      attempt(build, 'z')
        .refusals.map(({message}) => message)
        .join(),
    );
    for (const words of [`${command} z`, 'tui'])
      expect((await new Sandbox().run(`${words} --allow ${code}`)).stderr).toMatch(
        /No context is selected|needs a terminal|kubeconfig/,
      );
  });

  test.each([...'abcz'])('--allow lifts its own refusal of %s in a rollout, and changes nothing else', (name) => {
    const [plain, allowed] = [[], ['rollout-in-progress']].map((allow) => removal(surging, name, {allow}));
    expect(allowed.groups[0].count).toEqual(plain.groups[0].count);
    expect(refusalCodes(allowed)).toEqual(refusalCodes(plain).filter((code) => code !== 'rollout-in-progress'));
  });
});
