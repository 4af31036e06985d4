import {truncateSync} from 'node:fs';
import {join} from 'node:path';
import {Readable} from 'node:stream';
import {gzipSync} from 'node:zlib';
import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {dump} from 'js-yaml';
import {MACHINE_DEPLOYMENT, MACHINE_SET} from '../../src/controllers/workers/objects.js';
import {KUBEADM_CONTROL_PLANE} from '../../src/controllers/control-plane/kubeadm/objects.js';
import {readDump} from '../../src/read/files/read-dump.js';
import {CLUSTER} from '../../src/model/objects.js';
import {UserError} from '../../src/util/errors.js';
import {asList, controlPlane, MARK, NOW, settled, together} from '../support/builders.js';
import {capture, CAPTURE_TIME} from '../support/data.js';
import {explain, fates, snapshotFrom} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';

const objects = JSON.parse(
  JSON.stringify(
    settled(['a', {name: 'b', marked: ''}, {name: 'c', conditions: {NodeHealthy: 'False'}}, 'd'])('v1beta2'),
  ),
);
const EXPECTED = {b: 'delete', c: 'delete', a: 'keep', d: 'keep'};
const list = dump({apiVersion: 'v1', items: objects, kind: 'List', metadata: {resourceVersion: ''}}, {sortKeys: true});
const documents = objects.map((object) => dump(object, {sortKeys: true}));
const lines = objects.map((object) => JSON.stringify(object));

const read = (content, request = {}) =>
  readDump({paths: ['-'], now: Date.parse(NOW), stdin: Readable.from([Buffer.from(content)]), ...request});
const fatesIn = async (content, request?) =>
  fates(
    explain(await read(content, request), {
      target: {type: MACHINE_DEPLOYMENT, name: 'web'},
      replicas: 2,
    }).items[0],
  );

describe('the same objects, however they were saved', () => {
  const strangers = [
    {apiVersion: 'machine.openshift.io/v1beta1', kind: 'Machine', metadata: {name: 'a', namespace: 'fleet'}},
    {apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster', metadata: {name: 'prod', namespace: 'fleet', labels: 7}},
    {apiVersion: 'v1', kind: 'ConfigMap'},
  ];
  test.each([
    ['a YAML List', list],
    ['a JSON List', asList(objects)],
    ['several documents, some empty', `---\n# comment\n---\n${documents.join('---\n')}---\n\n...\n`],
    ['one object per line', `${lines.join('\n')}\n\n`],
    ['one object per line, with CRLF', lines.join('\r\n')],
    ['indented JSON objects in a row', objects.map((object) => JSON.stringify(object, null, 2)).join('\n')],
    ['JSON documents between dashes', lines.join('\n---\n')],
    ['times with a space, as Python writes them', list.replaceAll(/(\d)T(\d[\d:]+)Z/g, '$1 $2+00:00')],
    ['an array', JSON.stringify(objects)],
    ['a List within a List', asList([JSON.parse(asList(objects))])],
    ['CRLF', list.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${asList(objects)}`],
    ['UTF-16 little-endian', Buffer.from(`\uFEFF${list}`, 'utf16le')],
    ['UTF-16 big-endian', Buffer.from(`\uFEFF${asList(objects)}`, 'utf16le').swap16()],
    [
      'unquoted times and booleans, and a mark without a value',
      list.replaceAll(`${MARK}: ''`, `${MARK}:`).replaceAll("'", ''),
    ],
    ['gzip', gzipSync(list)],
    ['gzip of UTF-16', gzipSync(Buffer.from(`\uFEFF${list}`, 'utf16le'))],
    ['a warning above YAML', `Warning: cluster.x-k8s.io/v1beta1 Machine is deprecated; use v1beta2 Machine\n${list}`],
    ['warnings above JSON', `Warning: one\r\nWarning: two: three\r\n${asList(objects)}`],
    ["the client's log lines", `E0601 10:00:00.123456   42 memcache.go:287] couldn't get resource list: x\n${list}`],
    ['a prompt line and a last prompt', `ann@jump:~$ kubectl get machines -o yaml\n${list}ann@jump:~$ `],
    ["PowerShell's prompt", `PS C:\\Users\\ann> kubectl get machines -o json\r\n${asList(objects)}`],
    ['a bare prompt', `$ oc get machines -o yaml\n${list}`],
    ['unrelated kinds', asList([...strangers, ...objects])],
    ['identical copies', asList([...objects, ...objects])],
  ])('%s', async (_, content) => {
    expect(await fatesIn(content)).toEqual(EXPECTED);
  });

  test('a folder, and with -R its subfolders', async () => {
    const sandbox = new Sandbox();
    sandbox.write('dump/groups.YML', documents.slice(0, 3).join('---\n'));
    sandbox.write('dump/empty.yaml', '');
    sandbox.write('dump/notes.txt', 'not: [yaml');
    sandbox.write('dump/machines/all.jsonl', lines.slice(3).join('\n'));
    const paths = [join(sandbox.home, 'dump')];
    expect(await fatesIn('', {paths, isRecursive: true})).toEqual(EXPECTED);
    await expect(fatesIn('', {paths})).rejects.toThrow('has no Machines');
  });

  test('a support bundle, whose other files are skipped with a notice', async () => {
    const sandbox = new Sandbox();
    sandbox.write('bundle/capi.yaml.gz', gzipSync(list));
    sandbox.write('bundle/namespaces.json', '["default", "fleet"]');
    sandbox.write('bundle/logs/broken.json', '{"level": "info", "msg": ');
    const notices = [];
    const request = {paths: [join(sandbox.home, 'bundle')], isRecursive: true, onNotice: (one) => notices.push(one)};
    expect(await fatesIn('', request)).toEqual(EXPECTED);
    expect(notices).toEqual([expect.stringContaining('broken.json'), expect.stringContaining('namespaces.json')]);

    sandbox.write('bundle/more.json', asList(objects).slice(0, -40));
    await expect(fatesIn('', request)).rejects.toThrow('more.json seems to be cut off');
  });

  test.each(['v1alpha3', 'v1alpha4', 'v1beta1', 'v1beta2'])('API version %s', async (api) => {
    const {objects: found} = await read(
      asList(together(controlPlane([{name: 'cp-a', zone: 'x'}]), settled(['a'], {policy: 'Newest'}))(api)),
    );
    expect(found).toEqual(
      expect.arrayContaining([
        expect.objectContaining({type: CLUSTER, controlPlaneDomains: ['x'], hasInfrastructure: true}),
        expect.objectContaining({
          type: KUBEADM_CONTROL_PLANE,
          infrastructureTemplate: {
            apiGroup: 'infrastructure.cluster.x-k8s.io',
            kind: 'TestMachineTemplate',
            name: 'v2',
          },
        }),
        expect.objectContaining({type: MACHINE_SET, order: 'Newest'}),
      ]),
    );
  });

  test('the capture read through either API version', () => {
    const plans = (name) => explain(snapshotFrom(capture(name), {now: CAPTURE_TIME}), {});
    expect(plans('steady-v1beta1')).toEqual(plans('steady-v1beta2'));
  });
});

describe('bad input', () => {
  const manifest = 'apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata:\n  name: web\n';
  const bomb = [
    'a0: &a0 [x, x, x, x, x, x, x, x, x]',
    ...Array.from({length: 12}, (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`),
  ];
  test.each([
    ['an empty file', '', 'no Cluster API objects'],
    ["kubectl's table", 'NAME   PHASE\nweb-a  Running\n', 'plain text'],
    ['a cut-off YAML List', list.slice(0, list.lastIndexOf('- apiVersion')), 'cut off'],
    ['a cut-off JSON List', asList(objects).slice(0, -40), 'cut off'],
    [
      'a last Machine without its status',
      documents.join('---\n').replace(/status:\n(?![^]*\nstatus:)[^]*$/, ''),
      'lacks the status of d',
    ],
    ['a cut-off gzip file', gzipSync(list).subarray(0, -30), 'gzip file that is damaged'],
    ['a zip archive', 'PK\u0003\u0004...', 'zip archive'],
    ['a tar archive in gzip', gzipSync(`${'\0'.repeat(257)}ustar`), 'tar archive'],
    [
      "kubectl's error",
      `Error from server (Forbidden): machinesets is forbidden: User "ann"\n${list}`,
      'error from kubectl',
    ],
    ["clusterctl's template", `${manifest}spec:\n  replicas: \${WORKER_COUNT}\n`, 'is a template'],
    [
      "Helm's template",
      `{{- if .Values.on }}\n${manifest}spec:\n  replicas: {{ .Values.count }}\n{{- end }}\n`,
      'is a template',
    ],
    ['a template that is valid YAML', `${manifest}spec:\n  replicas: {{ count }}\n`, 'is a template'],
    ['two Lists run together', list + list, 'duplicated mapping key'],
    [
      'two differing copies',
      `${list}---\n${list.replace('replicas: 4', 'replicas: 5')}`,
      'two differing copies of MachineDeployment fleet/web',
    ],
    ['a count that is text', list.replace('replicas: 4', 'replicas: four'), 'spec.replicas is not a valid number'],
    [
      'a time that is none',
      list.replace(/creationTimestamp: .*/, 'creationTimestamp: 2026-02-30T00:00:00Z'),
      'metadata.creationTimestamp is not a valid RFC 3339 time',
    ],
    ['an API version of the future', list.replaceAll('v1beta2', 'v2'), 'API version v2'],
    ['deep JSON', `${'['.repeat(200_000)}${']'.repeat(200_000)}`, 'more than 100 levels'],
    ['deep YAML', `a: ${'['.repeat(200_000)}`, 'more than 100 levels'],
    ['an alias that contains itself', 'a: &a [*a]', 'more than 100 levels'],
    ['aliases that multiply', bomb.join('\n'), 'aliases'],
  ])('%s', async (_, content, cause) => {
    await expect(fatesIn(content)).rejects.toMatchObject({
      message: expect.stringContaining(cause),
      nextStep: expect.stringMatching(/\w/),
    });
  });

  test('a file past the size limit is refused unread', async () => {
    const path = new Sandbox().write('huge.json', '');
    truncateSync(path, 5 * 1024 ** 3);
    await expect(read('', {paths: [path]})).rejects.toThrow('limit of 400 MiB');
  });

  test('the dump command names a kind of control plane only where one is in use', async () => {
    const advice = async (build) => {
      const present = build('v1beta2').filter(({kind}) => kind !== 'MachineSet' && kind !== 'KubeadmControlPlane');
      return read(asList(present))
        .then((snapshot) => explain(snapshot, {}))
        .then(JSON.stringify, ({nextStep}) => nextStep);
    };
    expect(await advice(settled(['a']))).toMatch(/kubectl get (?!.*controlplane).*machinesets/);
    expect(await advice(controlPlane(['a']))).toMatch(/kubectl get .*kubeadmcontrolplanes/);
  });

  test('a syntax error does not quote the file, which may hold secrets', async () => {
    await expect(read('token: "s3cret\n  x: [')).rejects.toMatchObject({
      message: expect.not.stringContaining('s3cret'),
    });
  });

  test.each([
    ['YAML', list],
    ['JSON', asList(objects)],
    ['JSON lines', lines.join('\n')],
    ['YAML documents', documents.join('---\n')],
  ])('%s cut off anywhere gives the whole answer or an error', async (_, text) => {
    const property = fc.asyncProperty(fc.nat(text.length), async (length) => {
      const result = await fatesIn(text.slice(0, length)).catch((error) => error);
      if (!(result instanceof UserError)) expect(result).toEqual(EXPECTED);
    });
    await fc.assert(property, {seed: 1, numRuns: 300});
  });

  test('any field may hold anything without a crash', async () => {
    const fleet = asList([
      ...capture('troubled-v1beta2'),
      ...capture('steady-v1beta1').map((one) => ({...one, metadata: {...one.metadata, namespace: 'other'}})),
    ]);
    const fields = (value) =>
      Object.keys(value).flatMap((key) => [
        [value, key],
        ...(value[key] && typeof value[key] === 'object' ? fields(value[key]) : []),
      ]);
    const keys = [...new Set(fields(JSON.parse(fleet)).map(([, key]) => key))];
    const property = fc.asyncProperty(
      fc.constantFrom(...keys),
      fc.nat(),
      fc.oneof(fc.jsonValue({maxDepth: 1}), fc.constantFrom('', 'constructor', -1, undefined)),
      async (key, pick, junk) => {
        const damaged = JSON.parse(fleet);
        const holders = fields(damaged).filter(([, name]) => name === key);
        holders[pick % holders.length][0][key] = junk;
        const result = await read(JSON.stringify(damaged))
          .then((snapshot) => explain(snapshot, {}))
          .catch((error) => error);
        if (!(result instanceof UserError)) expect(result).toHaveProperty('items');
      },
    );
    await fc.assert(property, {seed: 1, numRuns: 80});
  });
});
