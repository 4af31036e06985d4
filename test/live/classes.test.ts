import {readFileSync} from 'node:fs';
import {beforeAll, describe, expect, test} from '@jest/globals';
import {loadAll} from 'js-yaml';
import {Operator} from '../support/api-server.js';
import {asList} from '../support/builders.js';
import {addCommand, loadClass, losses, Topology} from '../support/classes.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {ROOT} from '../support/sandbox.js';

describeLive('diff of a ClusterClass', () => {
  const server = useApiServer();
  const cape = new Topology();
  const DIFF = 'diff -f - --capi-version v1.13.4';
  const patched = {input: JSON.stringify(cape.patched(addCommand('x')))};
  const rulesOf = (file) => loadAll(readFileSync(`${ROOT}examples/${file}`, 'utf8'))[0].rules;
  beforeAll(() => loadClass(server, cape.objects, 3));

  test('under the Role for pull requests, it finds and proves the Clusters of every namespace', async () => {
    await server.grant('reader', undefined, rulesOf('ci/role.yaml'));
    const {diff} = await new Operator(server, {namespace: 'default', user: 'reader'}).json(DIFF, patched);
    expect([diff.isPartial, diff.clusterClasses]).toMatchObject([
      false,
      [{isWhole: true, clusters: 3, replaces: 6, replacesIn: 3, mayReplace: 0}],
    ]);
  });

  describe("under the reader's Role in two namespaces", () => {
    let narrow;
    beforeAll(async () => {
      for (const namespace of ['builtins-1', 'team-0'])
        await server.grant('writer', namespace, rulesOf('reader-role.yaml'));
      narrow = new Operator(server, {namespace: 'team-0', user: 'writer'});
    });

    test('a change of one Cluster is judged by its class in the other', async () => {
      const cluster = cape.manifest('Cluster', ({topology}, {metadata}) => {
        [metadata.namespace, topology.classRef.namespace, topology.variables[0].value] = [
          'team-0',
          'builtins-1',
          'new',
        ];
      });
      expect(losses(await narrow.json(DIFF, {input: JSON.stringify(cluster)}))).toEqual({
        front: 'replaces 2',
        queue: 'replaces 2',
        store: 'replaces 1',
      });
    });

    test('a change of the class passes no check, even where it replaces nothing that can be seen', async () => {
      const {code, stdout} = await narrow.run(`${DIFF} --fail-on replaces`, {
        input: JSON.stringify(cape.patched(addCommand('x'), {enabledIf: 'false'})),
      });
      expect([code, stdout]).toEqual([3, expect.stringContaining('may reach groups in other namespaces')]);
    });
  });

  test('a Cluster is not sent for a dry run with its changed class, since the server would judge it by the old one', () =>
    withGateway(server, undefined, async (gateway) => {
      const cluster = cape.manifest('Cluster', ({topology}, {metadata}) => {
        [metadata.namespace, topology.classRef.namespace, topology.controlPlane.replicas] = ['team-1', 'builtins-1', 3];
      });
      await new Operator(server, {server: gateway.url}).json(DIFF, {
        input: asList([cape.patched(addCommand('x')), cluster]),
      });
      const rehearsed = gateway.requests
        .filter(({method}) => method !== 'GET')
        .map(({url}) => url.pathname.split('/').at(-2));
      expect(rehearsed).toEqual(['clusterclasses']);
    }));
});
