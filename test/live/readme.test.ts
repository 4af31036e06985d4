import {readFileSync} from 'node:fs';
import {expect, test} from '@jest/globals';
import {CORE_SCHEMA, loadAll} from 'js-yaml';
import {Operator} from '../support/api-server.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {readPage} from '../support/manual.js';
import {ROOT} from '../support/sandbox.js';

describeLive('the README', () => {
  const server = useApiServer();
  const commands = [...readPage('README.md').matchAll(/^kubectl capi-scaledown .+/gm)].map(([line]) => line);

  test('has commands that work on a cluster that has the example fleet', async () => {
    const objects = loadAll(readFileSync(`${ROOT}examples/fleet.yaml`, 'utf8'), null, {schema: CORE_SCHEMA});
    await server.load(
      objects.filter((one) => one?.metadata.namespace === 'fleet'),
      await server.newNamespace('fleet'),
    );
    const operator = new Operator(server);
    const named = 'prod-web-7kq4p-pvk3s';
    const answers = {
      explain: named,
      remove: named,
      replace: named,
      diff: named,
      upcoming: 'prod-batch-2dw8h-q5hzn',
      deletions: 'No Machine is being deleted',
    };
    expect(commands.map((line) => line.split(' ')[2])).toEqual(Object.keys(answers));
    for (const line of commands) {
      const rehearsal = /remove|replace/.test(line) ? ' --dry-run=server' : '';
      const {code, stdout, stderr} = await operator.kubectl(line.replace('kubectl ', '') + rehearsal, {cwd: ROOT});
      expect([code, stdout + stderr]).toEqual([0, expect.stringContaining(answers[line.split(' ')[2]])]);
    }
  });
});
