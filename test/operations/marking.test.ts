import {afterEach, expect, jest, test} from '@jest/globals';
import {machineDeploymentController} from '../../src/controllers/workers/machine-deployment/controller.js';
import {MACHINE} from '../../src/model/objects.js';
import {MARK, settled} from '../support/builders.js';
import {marking} from '../support/planning.js';
import {three} from '../support/situations.js';

afterEach(() => jest.restoreAllMocks());

test.each([
  ['a settled group', three],
  ['a pending scale-down', settled(['a', 'b', 'z'], {replicas: 2})],
])('marking in %s plans it once as it is, and once as it would be', (_, build) => {
  const predict = jest.spyOn(machineDeploymentController, 'predict');
  marking(build, 'b z');
  const marksSeen = predict.mock.calls.map(
    ([{snapshot}]) => snapshot.all(MACHINE).filter(({annotations}) => MARK in annotations).length,
  );
  expect(marksSeen.sort()).toEqual([0, 2]);
});
