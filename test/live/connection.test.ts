import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {createServer as createHttpServer} from 'node:http';
import {createServer as createHttpsServer} from 'node:https';
import {connect, createServer} from 'node:net';
import {networkInterfaces} from 'node:os';
import {join} from 'node:path';
import {pipeline} from 'node:stream';
import {beforeAll, describe, expect, test} from '@jest/globals';
import {freePorts, Operator, tokenOf} from '../support/api-server.js';
import {settled} from '../support/builders.js';
import {certificate} from '../support/certificates.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {describeLive, describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, PLUGIN, Sandbox} from '../support/sandbox.js';
import {inTerminal} from '../support/terminal.js';

const WHO_GOES = 'explain md/web -o name';
const ANSWER = {code: 0, stdout: 'machine.cluster.x-k8s.io/a\n', stderr: ''};
const hasIPv6 = Object.values(networkInterfaces())
  .flat()
  .some(({address}) => address === '::1');
const testWithIPv6 = hasIPv6 ? test : test.skip;
const EXEC_API = 'client.authentication.k8s.io/v1';
const base64 = (text) => Buffer.from(text).toString('base64');
const failure = (pattern) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^error: .*${pattern}.*\\n {2}\\S.*\\n$`)),
});

describeLive('connecting', () => {
  const server = useApiServer();
  let namespace;
  beforeAll(async () => ({namespace} = await server.seed(settled(['a', 'b'])('v1beta2'))));
  const operator = (options?) => new Operator(server, {namespace, ...options});

  test.each([
    ['gcp', 'gke-gcloud-auth-plugin'],
    ['azure', 'kubelogin'],
  ])('the auth provider %s runs nothing, and is refused as by kubectl', async (name, plugin) => {
    const config = {'cmd-path': 'touch', 'cmd-args': '"$HOME/ran"', 'token-key': '{.token}', 'expiry-key': '{.expiry}'};
    const user = operator({credentials: {'auth-provider': {name, config}}});
    const {code, stderr} = await user.run(WHO_GOES);
    expect([code, existsSync(join(user.home, 'ran'))]).toEqual([1, false]);
    expect(stderr).toContain(plugin);
    expect((await user.start(programs.kubectl, ['get', 'machines']).done).stderr).toContain(plugin);
  });

  /** A credential plugin that logs its runs, and gives these answers in turn. */
  function withPlugin(statuses, settings = {}, preamble = '') {
    const user = operator({
      credentials: {exec: {apiVersion: EXEC_API, command: 'login', interactiveMode: 'IfAvailable', ...settings}},
    });
    user.write(
      'answers',
      statuses.map((status) => JSON.stringify({apiVersion: EXEC_API, kind: 'ExecCredential', status})).join('\n'),
    );
    user.write(
      'bin/login',
      `#!/bin/sh\n${preamble}\necho "$KUBERNETES_EXEC_INFO" >> "$HOME/runs"\nsed -n "$(wc -l < "$HOME/runs")p" "$HOME/answers"\n`,
      0o755,
    );
    return Object.assign(user, {
      runs: () =>
        readFileSync(join(user.home, 'runs'), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
    });
  }

  describe('TLS', () => {
    const client = certificate('ops', {issuer: server.authority, group: 'system:masters'});

    test('a client certificate, inline or from flags', async () => {
      const inline = operator({
        credentials: {'client-certificate-data': base64(client.cert), 'client-key-data': base64(client.key)},
      });
      expect(await inline.run(WHO_GOES)).toEqual(ANSWER);
      const flagged = operator({credentials: {}});
      expect(
        await flagged.run(
          `${WHO_GOES} --client-certificate ${flagged.write('c', client.cert)} --client-key ${flagged.write('k', client.key)}`,
        ),
      ).toEqual(ANSWER);
    });

    test('a client certificate from a credential plugin', async () => {
      expect(await withPlugin([{clientCertificateData: client.cert, clientKeyData: client.key}]).run(WHO_GOES)).toEqual(
        ANSWER,
      );
    });

    test('a wrong authority is refused, whatever NODE_TLS_REJECT_UNAUTHORIZED says', async () => {
      const user = operator({cluster: {'certificate-authority-data': base64(certificate('stranger').cert)}});
      const result = await user.run(WHO_GOES, {env: {NODE_TLS_REJECT_UNAUTHORIZED: '0', NODE_NO_WARNINGS: '1'}});
      expect(result).toEqual(failure('No trusted TLS connection'));
    });

    test('tls-server-name is checked', async () => {
      expect(await operator({cluster: {'tls-server-name': 'api.test'}}).run(WHO_GOES)).toEqual(ANSWER);
      expect(await operator({cluster: {'tls-server-name': 'wrong.test'}}).run(WHO_GOES)).toEqual(
        failure('No trusted TLS connection'),
      );
    });

    test('a key that is none is an error that does not show it', async () => {
      const result = await operator({
        credentials: {'client-certificate-data': base64(client.cert), 'client-key-data': base64('s3cret')},
      }).run(WHO_GOES);
      expect(result).toEqual(failure('TLS'));
      expect(result.stderr).not.toContain('s3cret');
    });
  });

  describe('credential plugins', () => {
    const token = tokenOf('admin');

    test('run once, see the cluster if they ask, and can speak to the user', async () => {
      const user = withPlugin([{token}], {provideClusterInfo: true}, 'echo Open your browser >&2');
      expect(await user.run(WHO_GOES)).toEqual({...ANSWER, stderr: 'Open your browser\n'});
      expect(user.runs()).toMatchObject([
        {apiVersion: EXEC_API, kind: 'ExecCredential', spec: {interactive: false, cluster: {server: server.url}}},
      ]);
    });

    test('run again after a 401', async () => {
      const user = withPlugin([{token: 'expired'}, {token}]);
      expect(await user.run(WHO_GOES)).toEqual(ANSWER);
      expect(user.runs()).toHaveLength(2);
    });

    test.each([
      [{command: 'absent', installHint: 'Install it\nwith brew.'}, '', 'was not found.\n  Install it with brew.'],
      [{}, 'exit 7', 'failed with exit code 7'],
      [{}, 'echo "s3cret: ["; exit', 'did not print an ExecCredential'],
      [{interactiveMode: 'Always'}, '', 'needs a terminal'],
    ])('that fail are named: %j %s', async (settings, preamble, cause) => {
      const {code, stderr} = await withPlugin([], settings, preamble).run(WHO_GOES);
      expect([code, stderr.includes(cause), stderr.includes('s3cret')]).toEqual([1, true, false]);
    });

    test('whose token has a zero expiry run once', async () => {
      const user = withPlugin([{token, expirationTimestamp: '0001-01-01T00:00:00Z'}]);
      expect([await user.run(WHO_GOES), user.runs().length]).toEqual([ANSWER, 1]);
    });

    // As documented for kuberc. The policy came after the kubectl that these tests run.
    test.each([
      [true, 'AllowAll', undefined, {}],
      [false, 'DenyAll', undefined, {}],
      [true, 'DenyAll', undefined, {KUBERC: 'off'}],
      [true, 'Allowlist', [{command: 'other'}, {command: 'login'}], {}],
      [true, 'Allowlist', [{command: 'HOME/bin/login'}], {}],
      [false, 'Allowlist', [{name: 'login'}], {}],
      [false, 'Allowlist', [{command: 'HOME/login'}], {}],
      [false, 'Allowlist', undefined, {}],
      [false, 'Nobody', undefined, {}],
    ])(
      'run (%s) under the kuberc policy %s %j %j',
      async (runs, credentialPluginPolicy, credentialPluginAllowlist, env) => {
        const user = withPlugin([{token}]);
        const kuberc = {
          apiVersion: 'kubectl.config.k8s.io/v1beta1',
          kind: 'Preference',
          credentialPluginPolicy,
          credentialPluginAllowlist,
        };
        user.write('.kube/kuberc', JSON.stringify(kuberc).replace('HOME', user.home));
        expect(await user.run(WHO_GOES, {env})).toEqual(runs ? ANSWER : failure('kuberc'));
        expect(existsSync(join(user.home, 'runs'))).toBe(runs);
      },
    );
  });

  describe('proxies', () => {
    /** Whatever is asked for, the tunnel leads to the test server. */
    const tunnel = (socket) =>
      pipeline(socket, connect(Number(new URL(server.url).port), '127.0.0.1'), socket, () => undefined);

    const connecting = (proxy, asked = new Set()) =>
      proxy.on('connect', ({url}, socket) => {
        asked.add(url);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        tunnel(socket);
      });

    /** Expects that kubectl and the plugin both get through, or both do not. */
    async function likeKubectl(user, succeeds) {
      expect((await user.kubectl('get --raw /version')).code === 0).toBe(succeeds);
      expect(await user.run(WHO_GOES)).toEqual(succeeds ? ANSWER : failure('proxy'));
    }

    async function through(proxy, use, host = '127.0.0.1') {
      await once(proxy.listen(0, host), 'listening');
      try {
        await use(`${host === '::1' ? '[::1]' : host}:${proxy.address().port}`);
      } finally {
        proxy.close();
      }
    }

    test('proxy-url and HTTPS_PROXY, but the latter never for loopback', () => {
      const asked = new Set();
      return through(connecting(createHttpServer(), asked), async (address) => {
        const env = {HTTPS_PROXY: `http://${address}`};
        expect(await operator().run(WHO_GOES, {env})).toEqual(ANSWER);
        expect([...asked]).toEqual([]);
        expect(await operator({server: 'https://api.test:1'}).run(WHO_GOES, {env})).toEqual(ANSWER);
        expect(await operator({cluster: {'proxy-url': env.HTTPS_PROXY}}).run(WHO_GOES)).toEqual(ANSWER);
        expect([...asked]).toEqual(['api.test:1', new URL(server.url).host]);
      });
    });

    test("DEBUG, as set for another program, logs neither a token nor a proxy's password", () =>
      through(connecting(createHttpServer()), async (address) => {
        const user = operator({cluster: {'proxy-url': `http://me:hunter2@${address}`}});
        const {stdout, stderr} = await user.run(`${WHO_GOES} --token hunter3`, {env: {DEBUG: '*'}});
        expect(stderr).toMatch(/credential/);
        expect(stdout + stderr).not.toMatch(/hunter/);
      }));

    test("an HTTPS proxy is met with the kubeconfig's authority and client certificate", () => {
      const client = certificate('ops', {issuer: server.authority, group: 'system:masters'});
      const credentials = {'client-certificate-data': base64(client.cert), 'client-key-data': base64(client.key)};
      const proxy = createHttpsServer({...server.serving, ca: server.authority.cert, requestCert: true});
      return through(connecting(proxy), async (address) => {
        const cluster = {'proxy-url': `https://${address}`};
        await likeKubectl(operator({cluster, credentials}), true);
        await likeKubectl(operator({cluster: {...cluster, 'tls-server-name': 'api.test'}, credentials}), true);
        await likeKubectl(operator({cluster}), false);
      });
    });

    test('a server behind a proxy must have a certificate for the address that was asked for', () =>
      through(connecting(createHttpServer()), (address) =>
        likeKubectl(operator({server: 'https://127.0.0.2:1', cluster: {'proxy-url': `http://${address}`}}), false),
      ));

    test.each([
      ['refuses', (socket) => socket.end('HTTP/1.1 407 Who are you\r\n\r\n'), 'the proxy answered 407'],
      [
        'never answers',
        (socket) =>
          socket
            .on('error', () => undefined)
            .on('end', () => socket.destroy())
            .resume(),
        'timed out',
      ],
    ])('a proxy that %s is named', (_, act, cause) =>
      through(
        createHttpServer().on('connect', (_, socket) => act(socket)),
        async (address) => {
          const user = operator({cluster: {'proxy-url': `http://${address}`}});
          expect(await user.run(`${WHO_GOES} --request-timeout 2s`)).toEqual(failure(cause));
        },
      ),
    );

    testWithIPv6('IPv6 addresses of the proxy and of the server', () => {
      const asked = new Set();
      const use = async (address) => {
        await likeKubectl(operator({server: 'https://[::1]:1', cluster: {'proxy-url': `http://${address}`}}), true);
        expect([...asked]).toEqual(['[::1]:1']);
      };
      return through(connecting(createHttpServer(), asked), use, '::1');
    });

    test.each(hasIPv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'])('SOCKS 5 on %s, to an IP address', (host) => {
      const proxy = createServer(async (socket) => {
        socket.on('error', () => undefined);
        for (const reply of [
          [5, 0],
          [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        ]) {
          await once(socket, 'data');
          socket.write(Buffer.from(reply));
        }
        tunnel(socket);
      });
      return through(
        proxy,
        async (address) => {
          expect(
            await operator({server: 'https://127.0.0.1:1', cluster: {'proxy-url': `socks5://${address}`}}).run(
              WHO_GOES,
            ),
          ).toEqual(ANSWER);
        },
        host,
      );
    });

    test('plain HTTP, as to kubectl proxy', async () => {
      const [port] = await freePorts(1);
      const user = operator();
      const proxy = user.start(programs.kubectl, ['proxy', '--address=127.0.0.1', `--port=${port}`]);
      try {
        await eventually(() => expect(proxy.output.stdout).toContain('Starting'));
        // kubectl proxy would pass a wrong token on, so success shows that none was sent.
        expect(await user.run(`${WHO_GOES} -s http://127.0.0.1:${port} --token wrong`)).toEqual(ANSWER);
      } finally {
        proxy.child.kill();
      }
    });
  });

  describe('failures name the cause and the next step', () => {
    test('no kubeconfig', async () => {
      expect(await new Sandbox().run(WHO_GOES)).toEqual(failure('No context is selected'));
    });

    test('a broken kubeconfig, without quoting it', async () => {
      const user = new Sandbox();
      user.write('.kube/config', 'users:\n- user: {token: s3cret\n');
      const result = await user.run(WHO_GOES);
      expect([result, result.stderr.includes('s3cret')]).toEqual([failure('Cannot read the kubeconfig'), false]);
    });

    test('an expired login', async () => {
      expect(await operator({user: 'gone'}).run(WHO_GOES)).toEqual(failure('login has expired'));
    });

    test('no credentials', async () => {
      expect((await operator({credentials: {}}).run(WHO_GOES)).stderr).toContain('No credentials reached it');
    });

    test('an unreachable server, without the password in its address', async () => {
      const [port] = await freePorts(1);
      const result = await operator({server: `https://me:s3cret@127.0.0.1:${port}`}).run(WHO_GOES);
      expect([result, result.stderr.includes('s3cret')]).toEqual([
        failure(`127.0.0.1:${port}.*connection refused`),
        false,
      ]);
    });

    test.each([
      ['a server that hangs', () => true, 'timed out after 0.5s'],
      ['a login page', (_, {reply}) => reply(200, '<html>'), 'not a Kubernetes API server'],
      ['a redirect without end', (_, {reply}) => reply(302, '', {Location: '/login'}), 'answered 302'],
      [
        'an error that echoes the token',
        ({headers}, {reply}) => reply(500, {message: `bad ${headers.authorization}`}),
        'bad Bearer \\(credential\\)',
      ],
      [
        'a list of Machines that keeps breaking off',
        ({url}, {response}) =>
          url.pathname.endsWith('/machines') && response.write('{"items":[', () => response.destroy()),
        'dropped',
      ],
    ])('%s', (name, intercept, cause) =>
      withGateway(server, intercept, async (gateway) => {
        expect(
          await operator({server: gateway.url}).run(
            `${WHO_GOES} --request-timeout ${name.includes('hangs') ? '500ms' : '0'}`,
          ),
        ).toEqual(failure(cause));
      }),
    );
  });

  describe('a server that is busy or has something to say', () => {
    test('a 429 is waited out, and a warning shown once', () => {
      let refusals = 0;
      const intercept = async ({url}, {reply, relay, send}) =>
        url.pathname.endsWith('/machines') && refusals++ < 2
          ? reply(429, {}, {'Retry-After': '1'})
          : relay(await send(), {Warning: Buffer.from('299 - "\\"größe\\" is deprecated"').toString('latin1')});
      return withGateway(server, intercept, async (gateway) => {
        expect(await operator({server: gateway.url}).run(WHO_GOES)).toEqual({
          ...ANSWER,
          stderr: 'warning: "größe" is deprecated\n',
        });
        expect(refusals).toBe(3);
        const strict = await operator({server: gateway.url}).run(`${WHO_GOES} --warnings-as-errors`);
        expect(strict).toMatchObject({
          code: 1,
          stdout: ANSWER.stdout,
          stderr: expect.stringContaining('sent 1 warning'),
        });
      });
    });

    test('a 307 is followed, by reads and by writes', () =>
      withGateway(
        server,
        ({url}, {reply}) => reply(307, '', {Location: url.href}),
        async (gateway) => {
          const user = operator({server: gateway.url});
          expect((await user.kubectl('get machines.cluster.x-k8s.io')).code).toBe(0);
          expect(await user.run(WHO_GOES)).toEqual(ANSWER);
          expect((await user.json('mark a --dry-run=server')).verdict).toBe('done');
        },
      ));

    test('but not out of TLS', () =>
      withGateway(
        server,
        (_, {reply}) => reply(307, '', {Location: server.etcd}),
        async (gateway) => expect(await operator({server: gateway.url}).run(WHO_GOES)).toEqual(failure('answered 307')),
      ));

    test.each([
      ['its lists', {}],
      ['its discovery', {accept: 'application/json'}],
    ])('an optional API group that answers 503 to %s is left out, with a notice', (_, headers) => {
      const intercept = (request, {reply}) => {
        Object.assign(request.headers, headers);
        return request.url.pathname.startsWith('/apis/controlplane.') && reply(503, 'service unavailable');
      };
      return withGateway(server, intercept, async (gateway) => {
        const user = operator({server: gateway.url});
        expect(await user.run(WHO_GOES)).toEqual(ANSWER);
        const {items, findings} = await user.json('explain');
        expect([items.length, findings[0].message]).toEqual([1, expect.stringContaining('answered 503')]);
        expect(await user.run('explain kcp/cp')).toEqual(failure('answered 503'));
      });
    });

    test('-v 6 lists the requests and no credential', async () => {
      const {stderr} = await operator().run(`${WHO_GOES} -v 6`);
      expect(stderr).toMatch(/^GET https:.*\/machines\?.* 200 in \d+ ms$/m);
      expect(stderr).not.toContain(tokenOf('admin'));
    });

    test('Ctrl-C exits 130', () =>
      withGateway(
        server,
        () => true,
        async (gateway) => {
          const {child, done} = operator({server: gateway.url}).start(PLUGIN, ['explain']);
          await eventually(() => expect(gateway.requests).not.toEqual([]));
          child.kill('SIGINT');
          expect((await done).code).toBe(130);
        },
      ));
  });

  describeLiveTerminal('on a terminal', () => {
    test('a long read shows progress, and clears it', () => {
      let release;
      const held = new Promise((resolve) => (release = resolve));
      return withGateway(
        server,
        ({url}) => (url.pathname.endsWith('/machines') ? held : undefined),
        (gateway) =>
          inTerminal(programs.tmux, operator({server: gateway.url}), 'explain md/web', {}, async (terminal) => {
            await terminal.waitFor('Reading ');
            release();
            expect(await terminal.waitFor('[exit 0')).toMatch(/^1 Machine would be deleted/);
          }),
      );
    });

    test('a credential plugin can ask a question', () => {
      const user = withPlugin(
        [{token: tokenOf('admin')}],
        {},
        'printf "PIN: " >&2; read pin; [ "$pin" = 42 ] || exit 1',
      );
      return inTerminal(programs.tmux, user, WHO_GOES, {}, async (terminal) => {
        await terminal.waitFor('PIN:');
        terminal.press('42', 'Enter');
        expect(await terminal.waitFor('[exit 0')).toContain(ANSWER.stdout);
      });
    });
  });
});
