import {readFileSync} from 'node:fs';
import {beforeAll, describe, expect, test} from '@jest/globals';
import {loadAll} from 'js-yaml';
import {Operator} from '../support/api-server.js';
import {asList, merge, settled} from '../support/builders.js';
import {manifestOf, objectOf, outcomes} from '../support/changes.js';
import {crd} from '../support/crds.js';
import {useApiServer} from '../support/live.js';
import {codes, findingOf} from '../support/planning.js';
import {describeLive} from '../support/programs.js';
import {configMap, heldBy, helmRelease, kustomization} from '../support/repository.js';
import {ROOT} from '../support/sandbox.js';
import {inScene} from '../support/scene.js';

describeLive('diff', () => {
  const server = useApiServer();
  const web = settled(['a', 'b', {name: 'z', marked: true}]);
  const manifest = (patch, api = 'v1beta2') =>
    manifestOf(objectOf(web(api), 'MachineDeployment'), merge({metadata: {namespace: undefined}}, patch));
  const LOWER = {spec: {replicas: 2}};
  const DROPPED = {spec: {replicas: undefined}};
  const RELEASE = '--capi-version v1.13.4';
  const given = (patch, api?) => ({input: JSON.stringify(manifest(patch, api))});
  const READ = {
    verbs: ['get', 'list'],
    apiGroups: ['cluster.x-k8s.io'],
    resources: ['machinedeployments', 'machinesets', 'machines', 'clusters'],
  };

  describe.each(['', '--server-side', '--server-side --field-manager=kustomize-controller'])(
    'applied with "%s"',
    (mode) => {
      test('every request is a read or a dry run, and the object stays as it was', () =>
        inScene(server, web, {}, async ({operator, admin, gateway}) => {
          const before = await admin.kubectl('get md,ms,ma -o json');
          const list = await operator.json(`diff -f - ${mode} ${RELEASE}`, given(LOWER));
          expect(outcomes(list)).toEqual(['web 3->2 delete:z']);
          expect(list.diff.method).toBe('server');
          const others = gateway.requests.filter(({method}) => method !== 'GET');
          expect(others.map(({method, url}) => `${method} ${url.searchParams.get('dryRun')}`)).toEqual(['PATCH All']);
          expect((await admin.kubectl('get md,ms,ma -o json')).stdout).toBe(before.stdout);
        }));

      test('a dropped count is foreseen, by the server and by the local merge, where real kubectl then drops it', async () => {
        const admin = await server.seed(web('v1beta2'));
        const apply = async (patch) =>
          expect((await admin.kubectl(`apply -f - ${mode} ${mode && '--force-conflicts'}`, given(patch))).code).toBe(0);
        // The first apply takes the field from whoever made the object.
        for (const replicas of [4, 3]) await apply({spec: {replicas}});
        const base = admin.write(
          'dump.json',
          (await admin.kubectl('get cl,md,ms,ma -o json --show-managed-fields')).stdout,
        );
        for (const source of ['', `--base ${base}`])
          expect(outcomes(await admin.json(`diff -f - ${mode} ${source} ${RELEASE}`, given(DROPPED)))).toEqual([
            'web 3->1 delete:a delete:z',
          ]);
        await apply(DROPPED);
        expect((await admin.kubectl('get md web -o jsonpath={.spec.replicas}')).stdout).toBe('');
      });
    },
  );

  test('someone who may only read gets a local merge, and is told', async () => {
    const {namespace} = await server.seed(web('v1beta2'));
    await server.grant('reader', namespace, [READ]);
    const list = await new Operator(server, {namespace, user: 'reader'}).json(`diff -f - ${RELEASE}`, given(LOWER));
    expect(outcomes(list)).toEqual(['web 3->2 delete:z']);
    expect(findingOf(list, 'merged-locally').message).toContain('permission to patch machinedeployments');
  });

  test('someone who may read nothing passes no gate', async () => {
    const {namespace} = await server.seed(web('v1beta2'));
    const {code, stdout} = await new Operator(server, {namespace, user: 'nobody'}).run(
      'diff -f - --fail-on deletes',
      given(LOWER),
    );
    expect({code, stdout}).toEqual({code: 1, stdout: ''});
  });

  test('a manifest that the server refuses is planned all the same, and exits 1', async () => {
    const admin = await server.seed(web('v1beta2'));
    const {code, stdout} = await admin.run(
      `diff -f - -o json ${RELEASE}`,
      given(merge(LOWER, {metadata: {labels: {'not a label': ''}}})),
    );
    expect(code).toBe(1);
    expect(codes(JSON.parse(stdout))).toContain('apply-refused');
    expect(stdout).toContain('the server objects to metadata.labels');
    expect(stdout).not.toContain('not a label');
    expect(outcomes(JSON.parse(stdout))).toEqual(['web 3->2 delete:z']);
  });

  test('a manifest without a namespace is not taken for new because the context points elsewhere', async () => {
    await server.seed(web('v1beta2'));
    const lost = await server.seed([]);
    expect(await lost.run('diff -f -', given(LOWER))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('names no namespace'),
    });
    expect((await lost.json(`diff -f - -n ${lost.namespace}`, given(LOWER))).diff.newGroups).toHaveLength(1);
  });

  describe("under exactly the Role for pull requests, with Flux's objects in another namespace", () => {
    let namespace, user;
    const ROOT_APPLIER = kustomization('root');
    beforeAll(async () => {
      await server.install([
        crd('kustomize.toolkit.fluxcd.io', 'Kustomization', ['v1']),
        crd('helm.toolkit.fluxcd.io', 'HelmRelease', ['v2']),
      ]);
      await server.newNamespace('flux-system');
      const release = merge(
        helmRelease('prod', {valuesFrom: [{kind: 'ConfigMap', name: 'values'}]}),
        merge(heldBy('kustomize', 'clusters'), {metadata: {namespace: 'flux-system'}}),
      );
      await server.load(
        [ROOT_APPLIER, merge(kustomization('clusters'), heldBy('kustomize', 'root')), release],
        'flux-system',
      );
      ({namespace} = await server.seed(settled(['a', 'b'], {name: 'held', patch: heldBy('helm', 'prod')})('v1beta2')));
      await server.grant('reader', undefined, loadAll(readFileSync(`${ROOT}examples/ci/role.yaml`, 'utf8'))[0].rules);
      user = new Operator(server, {namespace: 'default', user: 'reader'});
    });
    const change = (old, now) =>
      user.json(`diff -f - --previous ${user.write('old.json', asList(old))} ${RELEASE}`, {input: asList(now)});
    const values = (name, text) => configMap(name, 'flux-system', {'values.yaml': text});

    test('a removal is followed through two Kustomizations and a HelmRelease', async () => {
      const list = await change([manifestOf(ROOT_APPLIER)], []);
      expect([outcomes(list), list.diff.isPartial]).toEqual([['held 2->0 delete:a delete:b'], false]);
    });

    test('the values of the release are unknown, and another ConfigMap is unrelated', async () => {
      const list = await change(
        [values('values', 'a'), values('banner', 'a')],
        [values('values', 'b'), values('banner', 'b')],
      );
      expect([outcomes(list), list.diff.classes]).toEqual([
        ['held 2->2 maybe:a maybe:b'],
        {judged: 0, unrelated: 1, unknown: 1},
      ]);
    });

    test('nothing that holds a token can be read', async () => {
      for (const kind of ['secrets', 'configmaps', 'kubeadmconfigs'])
        expect((await user.kubectl(`get ${kind} -n ${namespace}`)).stderr).toContain('Forbidden');
    });

    test('someone who may list only one namespace is told what that leaves out', async () => {
      await server.grant('writer', namespace, [READ]);
      const narrow = new Operator(server, {namespace, user: 'writer'});
      const list = await narrow.json(
        `diff -f - --previous ${narrow.write('old.json', manifestOf(kustomization('other')))} ${RELEASE}`,
      );
      expect(list.diff.isPartial).toBe(true);
    });
  });

  test('an object that the previous manifests had takes its Machines with it', async () => {
    const admin = await server.seed(web('v1beta2'));
    const previous = admin.write('old.json', manifest({}));
    const list = await admin.json(`diff -f - --previous ${previous} ${RELEASE}`, given({metadata: {name: 'renamed'}}));
    expect(outcomes(list)).toEqual(['web 3->0 delete:a delete:b delete:z']);
  });
});
