/** Real kubectl is the oracle: given the same files and flags, both must ask the same server, as the same user, about the same namespace. */
import {join} from 'node:path';
import {afterAll, beforeAll, expect, test} from '@jest/globals';
import {Operator, tokenOf} from '../support/api-server.js';
import {Gateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';

describeLive('the kubeconfig and the connection flags', () => {
  const server = useApiServer();
  const gateways = {};
  beforeAll(async () => {
    const stripPrefix = ({url}) => void (url.pathname = url.pathname.replace('/k8s/clusters/c-1', ''));
    for (const name of ['one', 'two']) gateways[name] = await Gateway.before(server, stripPrefix);
    for (const user of ['reader', 'writer', 'jürgen'])
      await server.grant(user, undefined, [{verbs: ['list'], apiGroups: ['*'], resources: ['*']}]);
  });
  afterAll(() => Object.values(gateways).forEach((gateway) => gateway.close()));

  function operatorWithFiles() {
    const operator = new Operator(server, {server: gateways.one.url, namespace: 'from-home'});
    const entries = (key, map) => Object.entries(map).map(([name, value]) => ({name, [key]: value}));
    const write = (path, current, clusters, users, contexts) =>
      operator.write(path, {
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': current,
        clusters: entries('cluster', clusters),
        users: entries('user', users),
        contexts: entries('context', contexts),
      });
    const cluster = (gateway, rest?) => ({server: gateways[gateway].url, 'certificate-authority': 'ca.crt', ...rest});
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: './login',
      interactiveMode: 'Never',
      env: [{name: 'TOKEN', value: tokenOf('writer')}],
    };

    for (const folder of ['a', 'b']) operator.write(`${folder}/ca.crt`, server.authority.cert);
    operator.write('b/token', `${tokenOf('reader')}\n`);
    operator.write(
      'b/login',
      `#!/bin/sh\necho '{"apiVersion":"${exec.apiVersion}","kind":"ExecCredential","status":{"token":"'$TOKEN'"}}'\n`,
      0o755,
    );
    operator.write('empty', '');
    const asYaml = (cluster, more = '') =>
      `current-context: c\ncontexts:\n- {name: c, context: {cluster: c, user: u}}\nusers:\n- {name: u, user: {token: ${tokenOf('reader')}}}\nclusters:\n- name: c\n  cluster: {${cluster}}\n${more}`;
    const trusting = (name) => `server: "${gateways[name].url}", certificate-authority: a/ca.crt`;
    operator.write('same-name', asYaml(trusting('one'), `- {name: c, cluster: {${trusting('two')}}}`));
    operator.write('repeated-key', asYaml(`${trusting('one')}, server: "${gateways.two.url}"`));
    operator.write('yes', asYaml(`server: "${gateways.one.url}", insecure-skip-tls-verify: yes`));
    operator.write('off', asYaml(`server: "${gateways.one.url}", insecure-skip-tls-verify: off`));
    operator.write('quoted-yes', asYaml(`server: "${gateways.one.url}", insecure-skip-tls-verify: "yes"`));
    operator.write('kuberc', 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n');
    for (const [folder, user] of [
      ['bin', 'reader'],
      ['elsewhere', 'writer'],
    ])
      operator.write(`${folder}/on-path`, `#!/bin/sh\nTOKEN=${tokenOf(user)} exec ${operator.home}/b/login\n`, 0o755);
    write(
      'a/config',
      'first',
      {shared: cluster('one')},
      {shared: {token: tokenOf('admin')}},
      {first: {cluster: 'shared', user: 'shared', namespace: 'ns-a'}},
    );
    write(
      'b/config',
      'second',
      {
        shared: cluster('two'),
        other: cluster('two'),
        prefixed: cluster('two', {server: `${gateways.two.url}/k8s/clusters/c-1`}),
        misnamed: cluster('two', {'tls-server-name': 'wrong.test'}),
      },
      {
        shared: {token: tokenOf('reader')},
        file: {tokenFile: 'token'},
        'file-and-token': {tokenFile: 'token', token: tokenOf('admin')},
        exec: {exec},
        'exec-with-path': {
          exec: {...exec, command: 'on-path', env: [{name: 'PATH', value: join(operator.home, 'elsewhere')}]},
        },
        'exec-and-token': {exec, token: tokenOf('admin')},
        posing: {
          token: tokenOf('admin'),
          as: 'reader',
          'as-uid': '7',
          'as-groups': ['x', 'y'],
          'as-user-extra': {'acme.com/team': ['a', 'b']},
        },
      },
      {
        first: {cluster: 'other', user: 'file', namespace: 'shadowed'},
        second: {cluster: 'shared', user: 'shared'},
        userless: {cluster: 'other'},
      },
    );
    write('a/no-current', undefined, {}, {}, {});
    return operator;
  }

  /** Who asked which server for the Machines. */
  async function observe(command) {
    for (const gateway of Object.values(gateways)) gateway.requests.length = 0;
    const {code} = await command();
    const seen = Object.entries(gateways).flatMap(([name, {requests}]) =>
      requests
        .filter(({url}) => url.pathname.endsWith('/machines'))
        .map(({url, headers}) => ({
          name,
          path: url.pathname,
          ...Object.fromEntries(
            Object.entries(headers).filter(([key]) => /^(authorization|impersonate|accept-encoding)/.test(key)),
          ),
        })),
    );
    return {succeeds: code === 0, request: seen[0]};
  }

  test('every global flag of kubectl is known', async () => {
    const operator = operatorWithFiles();
    const names = [...(await operator.kubectl('options')).stdout.matchAll(/^ +(?:-\w, )?(--[\w-]+)=/gm)].map(
      ([, name]) => name,
    );
    expect(names.length).toBeGreaterThan(20);
    expect(await operator.run(['explain', ...names.map((name) => `${name}=0`), '--help'])).toMatchObject({
      code: 0,
      stderr: '',
    });
  });

  const BOTH = 'a/config:b/config';
  test.each([
    [true, undefined, ''],
    [true, BOTH, ''],
    [true, 'b/config:a/config', ''],
    [true, 'missing::empty:a/no-current:b/config', ''],
    [true, BOTH, '--kubeconfig b/config'],
    [true, BOTH, '--context second'],
    [true, BOTH, '--context= --namespace='],
    [true, BOTH, '-n chosen'],
    [true, BOTH, '-A'],
    [true, BOTH, '--cluster other'],
    [true, BOTH, '--cluster prefixed'],
    [true, BOTH, '--user file'],
    [true, BOTH, '--user file-and-token'],
    [true, BOTH, '--user exec'],
    [true, BOTH, '--user exec-and-token'],
    [true, BOTH, `--user exec --token ${tokenOf('reader')}`],
    [true, BOTH, '--user posing'],
    [true, BOTH, '--user posing --as jürgen --as-group z'],
    [true, BOTH, '--as writer --as-uid 9 --as-group p --as-group q'],
    [true, BOTH, `--context userless --token ${tokenOf('reader')}`],
    [true, BOTH, '-s TWO'],
    [true, BOTH, '--cluster misnamed -s TWO'],
    [true, BOTH, '--cluster misnamed --tls-server-name api.test'],
    [true, BOTH, '--cluster misnamed --insecure-skip-tls-verify'],
    [true, 'empty', `-s TWO --certificate-authority a/ca.crt --token ${tokenOf('reader')} --request-timeout 60`],
    [true, BOTH, '--user exec-with-path'],
    [true, BOTH, '--cluster other --tls-server-name 192.0.2.7'],
    [true, BOTH, '--disable-compression --cache-dir cache --kuberc kuberc --warnings-as-errors --match-server-version'],
    [true, 'repeated-key', ''],
    [true, 'yes', ''],
    [false, 'off', ''],
    [false, 'quoted-yes', ''],
    [false, 'same-name', ''],
    [false, BOTH, '--cluster other --tls-server-name 192.0.2.8'],
    [false, BOTH, '--kuberc missing'],
    [false, BOTH, '--username ann --password secret'],
    [false, BOTH, '--cluster misnamed'],
    [false, BOTH, '--context nowhere'],
    [false, BOTH, '--cluster nowhere'],
    [false, BOTH, '--user nobody'],
    [false, BOTH, '--kubeconfig missing'],
    [false, BOTH, '--as-group x'],
    [false, BOTH, '--insecure-skip-tls-verify --certificate-authority a/ca.crt'],
  ])('succeeds: %s, with KUBECONFIG=%s and %s', async (succeeds, files, flags) => {
    const operator = operatorWithFiles();
    const words = flags.replace('TWO', gateways.two.url);
    const env = files ? {KUBECONFIG: files.replaceAll(/[^:]+/g, (file) => join(operator.home, file))} : {};
    const expected = await observe(() => operator.kubectl(`get machines.cluster.x-k8s.io ${words}`, {env}));
    expect([expected.succeeds, expected.request !== undefined]).toEqual([succeeds, succeeds]);
    expect(await observe(() => operator.kubectl(`capi-scaledown explain ${words}`, {env}))).toEqual(expected);
  });
});
