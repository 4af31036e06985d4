/** The live entry point, with a KubeConfig of the unbundled client-node. The commands are the oracle. */
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {beforeAll, expect, test} from '@jest/globals';
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import * as live from '../../dist/live.js';
import {Operator, tokenOf} from '../support/api-server.js';
import {NOW, settled} from '../support/builders.js';
import {manifestOf, objectOf} from '../support/changes.js';
import {ClusterState} from '../support/cluster-state.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {marked} from '../support/situations.js';

describeLive('the live library', () => {
  const server = useApiServer();
  const objects = settled(['a', marked('b'), {name: 'c', deleting: true}, 'z'], {replicas: 3})('v1beta2');
  let operator;
  beforeAll(async () => (operator = await server.seed(objects)));

  function configOf({home} = operator) {
    const config = new KubeConfig();
    config.loadFromFile(join(home, '.kube/config'));
    return config;
  }
  /** A suggestion of the command repeats --now, which the library has no use for. */
  const printed = async (words) =>
    JSON.parse((await operator.run(`${words} --now ${NOW} -o json`)).stdout.replaceAll(` --now=${NOW}`, ''));

  test.each([
    ['explain', {}, 'explain'],
    [
      'explain',
      {target: 'md/web', replicas: 2, capiVersion: 'v1.13.4'},
      'explain md/web --replicas 2 --capi-version v1.13.4',
    ],
    ['explain', {target: 'node/node-z', drain: true}, 'explain node/node-z --drain'],
    ['marks', {allNamespaces: true}, 'marks -A'],
    ['deletions', {}, 'deletions'],
  ])('%s with %j gives what the command prints', async (name, options, words) => {
    const document = await live[name](configOf(), {...options, now: NOW});
    expect(document.items).not.toEqual([]);
    expect(document).toEqual(await printed(words));
  });

  test('diff asks the server, and writes nothing', async () => {
    const manifest = manifestOf(objectOf(objects, 'MachineDeployment'), {
      metadata: {namespace: operator.namespace},
      spec: {replicas: 2},
    });
    operator.write('new.json', manifest);
    const document = await live.diff(configOf(), [manifest], {now: NOW});
    expect(document).toMatchObject({diff: {method: 'server'}, items: [{replicas: {current: 3, desired: 2}}]});
    expect(document).toEqual(await printed('diff -f new.json'));
    expect(await new ClusterState(server, operator).replicas()).toBe(3);
  });

  test("the program's own authenticator is used", async () => {
    const config = configOf(
      new Operator(server, {namespace: operator.namespace, credentials: {'auth-provider': {name: 'ours'}}}),
    );
    await expect(live.marks(config)).rejects.toThrow(live.InputError);
    config.addAuthenticator({
      isAuthProvider: ({authProvider}) => authProvider.name === 'ours',
      applyAuthentication: (_, {headers}) => void (headers.Authorization = `Bearer ${tokenOf('admin')}`),
    });
    expect((await live.marks(config)).items).toHaveLength(1);
  });

  test('the gcp auth provider runs nothing', async () => {
    const ran = join(operator.home, 'ran');
    const provider = {name: 'gcp', config: {'cmd-path': 'touch', 'cmd-args': ran}};
    const config = configOf(new Operator(server, {credentials: {'auth-provider': provider}}));
    await expect(live.explain(config)).rejects.toMatchObject({
      nextStep: expect.stringContaining('gke-gcloud-auth-plugin'),
    });
    expect(existsSync(ran)).toBe(false);
  });

  test.each([
    [() => live.explain(new KubeConfig()), /no current cluster/],
    [() => live.explain(configOf(), {target: 'md/none'}), /There is no MachineDeployment "none"/],
    [() => live.explain(configOf(), {namespace: '../x'}), /not a valid namespace/],
  ])('bad input is an error with a next step: %#', async (call, message) => {
    await expect(call()).rejects.toMatchObject({
      message: expect.stringMatching(message),
      nextStep: expect.stringMatching(/\w/),
    });
  });
});
