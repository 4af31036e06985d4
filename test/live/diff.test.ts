import {describe, expect, test} from '@jest/globals';
import {Operator} from '../support/api-server.js';
import {merge, settled} from '../support/builders.js';
import {manifestOf, objectOf, outcomes} from '../support/changes.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {codes, findingOf} from '../support/planning.js';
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

  test('an object that the previous manifests had takes its Machines with it', async () => {
    const admin = await server.seed(web('v1beta2'));
    const previous = admin.write('old.json', manifest({}));
    const list = await admin.json(`diff -f - --previous ${previous} ${RELEASE}`, given({metadata: {name: 'renamed'}}));
    expect(outcomes(list)).toEqual(['web 3->0 delete:a delete:b delete:z']);
  });
});
