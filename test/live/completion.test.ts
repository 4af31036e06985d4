import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {beforeAll, expect, test} from '@jest/globals';
import {freePorts, Operator} from '../support/api-server.js';
import {controlPlane, settled, together} from '../support/builders.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN, ROOT, Sandbox} from '../support/sandbox.js';

describeLive('completion, through kubectl', () => {
  const server = useApiServer();
  let namespace;
  beforeAll(async () => {
    ({namespace} = await server.seed(
      together(
        controlPlane(['cp-a']),
        settled(['web-a', {name: 'web-b', marked: true}, {name: 'web-c', node: '$(touch pwned)'}]),
      )('v1beta2'),
    ));
  });

  /** `line` is what stands after the plugin's name when Tab is pressed. */
  async function tab(line, options = {}) {
    const operator = new Operator(server, {namespace, ...options});
    expect((await operator.kubectl('capi-scaledown completion')).code).toBe(0);
    const {stdout, stderr} = await operator.kubectl(['__complete', 'capi-scaledown', ...line.split(' ')]);
    // These lines are kubectl's own.
    expect(stderr.replaceAll(/^(\[Debug\]|Completion ended with directive).*\n/gm, '')).toBe('');
    return stdout.trim().split('\n').join(' ');
  }

  test.each([
    ['ma', 'mark marks :4'],
    ['help re', 'remove replace :4'],
    ['explain --rep', '--replicas :4'],
    ['remove --no', '--no-scale :4'],
    ['explain -o ', 'table wide json yaml name :4'],
    ['mark -o ', 'json yaml :4'],
    ['explain --policy=O', 'Oldest :4'],
    ['explain --capi-version v1.13', 'v1.13.5 :4'],
    ['explain -f ', ':0'],
    ['explain ', 'machine/ node/ kcp/cp md/web ms/web-0 :4'],
    ['explain we', 'web web-0 :4'],
    ['explain md ', 'web :4'],
    ['md/', 'md/web :4'],
    ['explain md/web ', ':4'],
    ['mark web-a web', 'web-b web-c :4'],
    ['remove node/', 'node/node-cp-a node/node-web-a node/node-web-b :4'],
    ['unmark w', 'web-b :4'],
    ['unmark --all md', 'md/web :4'],
    ['explain -n kube-s', 'kube-system :4'],
    ['-n default explain md/', ':4'],
    ['explain --capi-cluster ', 'prod :4'],
    ['explain --context ', 'test :4'],
    [`explain -f ${join(ROOT, 'examples/fleet.yaml')} kcp/`, 'kcp/prod-cp :4'],
  ])('%s', async (line, candidates) => {
    // On a busy machine the completer may give up on the server, as it should.
    await eventually(async () => expect(await tab(line)).toBe(candidates), 20_000);
  });

  test('a cluster that is unreachable, refuses or hangs gives no names and no error', async () => {
    const [port] = await freePorts(1);
    expect(await tab('explain md/', {server: `https://127.0.0.1:${port}`})).toBe(':4');
    expect(await tab('explain -n ', {user: 'nobody'})).toBe(':4');
    await withGateway(
      server,
      () => true,
      async (gateway) => expect(await tab('explain md/', {server: gateway.url})).toBe(':4'),
    );
  });

  test('setting it up twice is harmless, and overwrites nothing', async () => {
    const sandbox = new Sandbox();
    sandbox.write('bin/kubectl_complete-capi_scaledown', '#!/bin/sh\necho mine\n', 0o755);
    symlinkSync(PLUGIN, join(sandbox.home, 'bin/kubectl-capi_scaledown'));
    expect(await sandbox.run('completion zsh')).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('is there already'),
    });
    expect((await sandbox.exec('kubectl_complete-capi_scaledown', [])).stdout).toBe('mine\n');
  });
});
