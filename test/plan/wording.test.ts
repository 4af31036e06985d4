/** Sentences that an operator acts on, so a wrong one is a wrong answer. */
import {expect, test} from '@jest/globals';
import {controlPlane, deployment, machinePool} from '../support/builders.js';
import {findingOf, named, plan, removal} from '../support/planning.js';
import {three} from '../support/situations.js';

const explanationOf = ({machines}, name) => machines.find((machine) => machine.name === name).explanation;

test("a rollout's refusal names the Machine that its table ranks first", () => {
  const surged = deployment(
    [{template: 'v1', machines: ['b', {name: 'c', marked: true}]}, {machines: [{name: 'z', node: null}]}],
    {replicas: 2},
  );
  const {refusals, groups} = removal(surged, 'z');
  expect(groups[0].plan.machines[0].name).toBe('c');
  expect(findingOf({findings: refusals}, 'wrong-machines').machines[0]).toBe('c');
});

test("the controller's own reason for an outdated member is quoted whole", () => {
  const message = 'Version v1.29.0, v1.30.0 required; KubeadmConfig is not up-to-date';
  const stale = {name: 'z', conditions: {UpToDate: {status: 'False', message}}};
  expect(explanationOf(plan(controlPlane(['a', 'b', stale])), 'z')).toContain(message);
});

test('a release that leaves equals to chance is not said to go by name', () => {
  const result = plan(three, {release: 'v1.0.0'});
  expect(named(result, 'maybe')).toEqual(['a', 'b', 'z']);
  expect(explanationOf(result, 'a')).toMatch(/^(?!.*by name).*chance/);
});

test('a member without a Node is not called up to date', () => {
  expect(explanationOf(plan(controlPlane(['a', 'b', {name: 'z', node: null}])), 'z')).toMatch(
    /^(?!.*up to date).*no Node/,
  );
});

test('a MachinePool in v1beta1 is from v1.0 or later', () => {
  expect(plan(machinePool(['a']), {release: null, api: 'v1beta1'}).rules.range.from).toBe('v1.0.0');
});
