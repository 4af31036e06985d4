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
    expect(commands.map((line) => line.split(' ')[2])).toEqual(['explain', 'remove', 'replace', 'diff', 'upcoming']);
    for (const line of commands) {
      const rehearsal = /remove|replace/.test(line) ? ' --dry-run=server' : '';
      expect(await operator.kubectl(line.replace('kubectl ', '') + rehearsal, {cwd: ROOT})).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(line.includes('upcoming') ? 'prod-batch-2dw8h-q5hzn' : 'prod-web-7kq4p-pvk3s'),
      });
    }
  });
});
