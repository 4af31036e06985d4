/** A suggested command is pasted unread, so it must do no more than its sentence says. */
import {describe, expect, test} from '@jest/globals';
import {ago, asList, controlPlane, DAY, LEGACY_MARK, MARK, settled} from '../support/builders.js';
import {codes, findingOf, named, plan, removal} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';
import {etcdMember, marked, three} from '../support/situations.js';

const keyed = (key, place = 'annotations', value = 'true') => settled(['a', {name: 'z', [place]: {[key]: value}}]);
const commandsIn = ({findings, replicas}) => [replicas.command, ...findings.map(({fix}) => fix)].filter(Boolean);

describe('a key that resembles a mark', () => {
  test.each([
    ['example.com/do-not-delete-machine', 'annotations'],
    ['example.com/never-delete-machine', 'labels'],
    ['cluster.x-k8s.io/delete-machine-protection', 'annotations'],
    ['backup.example.com/before-delete-machine', 'annotations'],
  ])('%s is never turned into one, nor removed', (key, place) => {
    const fixes = plan(keyed(key, place)).findings.map(({fix}) => fix);
    expect(fixes.join()).not.toMatch(/ (mark|annotate|label) /);
  });

  test.each([
    [LEGACY_MARK, 'annotations'],
    [MARK, 'labels'],
    ['machine.openshift.io/delete-machine', 'annotations'],
  ])('%s in the %s is', (key, place) => {
    expect(commandsIn(plan(keyed(key, place))).join()).toContain('capi-scaledown mark machine/z');
  });

  test('unless its value says no', () => {
    expect(commandsIn(plan(keyed(MARK, 'labels', 'false'))).join()).not.toContain('capi-scaledown mark');
  });
});

describe('a count that would fall further', () => {
  const members = (build) => build([{name: 'a', deleting: true}, 'b', 'z']);

  test.each([
    ['a control plane', members(controlPlane)],
    ['a pool of etcd members', settled([etcdMember('a', {deleting: true}), etcdMember('b'), etcdMember('z')])],
  ])('is to be waited out in %s', (_, build) => {
    const {refusals} = removal(build, 'z');
    expect(findingOf({findings: refusals}, 'count-falls-further').message).toContain('Wait');
    expect(refusals.map(({message, fix}) => `${message} ${fix}`).join()).not.toContain('--replicas');
  });

  test("keeps the user's flags in its fix", () => {
    const flags = {
      'dry-run': 'server',
      'no-scale': true,
      allow: ['below-autoscaler-min'],
      'capi-version': 'v1.13.4',
      yes: true,
    };
    expect(findingOf({findings: removal(members(settled), 'z', {flags}).refusals}, 'count-falls-further').fix).toBe(
      'kubectl capi-scaledown remove machine/z --replicas 1 --capi-version=v1.13.4 --dry-run=server --allow=below-autoscaler-min --no-scale -n fleet',
    );
  });
});

test('whoever asks about a Node is offered its removal, and not a scale that takes another', async () => {
  const {stdout} = await new Sandbox().run('explain node/node-z -f - --capi-version v1.13.4', {
    input: asList(three('v1beta2')),
  });
  expect(stdout).toContain('kubectl capi-scaledown remove node/node-z');
  expect(stdout).not.toContain('kubectl scale');
});

test('nothing resumes a paused Cluster, which would restart all of its groups', () => {
  expect(findingOf(plan(settled(['a', 'z'], {cluster: {spec: {paused: true}}})), 'paused').fix).toBeNull();
});

describe('the count that nobody stated', () => {
  const markedAt = (time) => (name) => ({name, marked: `${time} bad disk`});
  const withMarks = (time) => settled(['a', 'b', ...['x', 'y', 'z'].map(markedAt(time))]);

  test('covers every mark that was just set', () => {
    const result = plan(withMarks(ago(60)));
    expect([result.replicas.desired, named(result, 'delete'), codes(result)]).toEqual([2, ['x', 'y', 'z'], []]);
  });

  test('does not grow for marks that may have been forgotten', () => {
    expect(plan(withMarks(ago(30 * DAY))).replicas.desired).toBe(4);
  });

  test('is no reason to unmark Machines whose marks have no date', () => {
    const {fix} = findingOf(plan(settled(['a', marked('y'), marked('z')])), 'unused-mark');
    expect(fix).toContain('explain md/web --replicas 1');
  });
});
