/** What the shape of the code promises to whoever adds a controller or an owner. */
import {describe, expect, test} from '@jest/globals';
import {ESLint} from 'eslint';
import tseslint from 'typescript-eslint';
import config from '../../eslint.config.js';
import {MACHINE_SET} from '../../src/controllers/workers/objects.js';
import {kindId} from '../../src/model/kinds.js';
import {CLUSTER, MACHINE} from '../../src/model/objects.js';
import {Snapshot} from '../../src/model/snapshot.js';
import {codes, explain, snapshotFrom} from '../support/planning.js';
import {ROOT} from '../support/sandbox.js';
import {three} from '../support/situations.js';

test('kinds of one name in two API groups are kept apart', () => {
  const read = snapshotFrom(three('v1beta2'));
  const [ours] = read.objects.filter(({type}) => type === MACHINE_SET);
  const theirs = {...ours, type: {...MACHINE_SET, apiGroup: 'example.com'}, replicas: 9};
  const snapshot = new Snapshot({...read, objects: [...read.objects, theirs]});
  expect([ours, theirs].map(({type}) => snapshot.get(type, 'fleet', 'web-0').replicas)).toEqual([3, 9]);
  expect(explain(snapshot, {}).items.map(({machineSets}) => machineSets.length)).toEqual([1]);
});

describe('completeness is known for each kind, wherever the Snapshot came from', () => {
  const planWith = (lacking, complete) => {
    const snapshot = snapshotFrom(three('v1beta2').filter(({metadata}) => metadata.name !== lacking));
    const coverage = new Map([...snapshot.coverage, [kindId(complete), {state: 'complete'}]]);
    return codes(explain(new Snapshot({...snapshot, coverage}), {}).items[0]);
  };

  test('a status that counts more Machines is believed only if they may be incomplete', () => {
    expect([planWith('b', CLUSTER), planWith('b', MACHINE)]).toEqual([['incomplete'], []]);
  });

  test('a Cluster is known to be missing only if Clusters are complete', () => {
    expect([planWith('prod', MACHINE), planWith('prod', CLUSTER)]).toEqual([['not-checked'], ['stalled']]);
  });
});

describe('the linter', () => {
  const eslint = new ESLint({
    cwd: ROOT,
    overrideConfigFile: true,
    overrideConfig: [...config, tseslint.configs.disableTypeChecked],
  });
  const objects = async (folder, code) => {
    const [{messages}] = await eslint.lintText(code, {filePath: `src/${folder}/sample.ts`});
    return messages.some(({ruleId}) => ruleId.includes('no-restricted'));
  };

  test.each([
    "group.type.kind === 'KubeadmControlPlane';",
    "switch (group.type.kind) { case 'MachineSet': }",
    "['MachinePool'].includes(group.type.kind);",
    '({MachineDeployment: 1})[group.type.kind];',
    "import {MACHINE_POOL} from '../controllers/workers/machine-pool.js';",
  ])('allows %s only in the modules', async (code) => {
    expect(await Promise.all(['plan', 'tui', 'cli', 'owners'].map((folder) => objects(folder, code)))).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  test.each([
    ['write/remove', "import {hasRole} from '../../owners/rancher/roles.js';"],
    ['write/remove', "import {Client} from '../../kube/client.js';"],
    ['kube', "import {MACHINE} from '../model/objects.js';"],
    ['plan', "import {offer} from '../output/suggestions.js';"],
  ])('forbids in %s: %s', async (folder, code) => {
    expect([await objects(folder, code), await objects('owners', 'export const fine = 1;')]).toEqual([true, false]);
  });

  test.each(['const cache = new WeakMap();', 'export let count = 0;'])(
    'forbids %s in the pure folders',
    async (code) => {
      expect([await objects('controllers', code), await objects('kube', code)]).toEqual([true, false]);
    },
  );
});
