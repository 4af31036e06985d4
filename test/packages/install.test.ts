/** Installs each package as a user would, outside the checkout. `npm run test:packages` builds them first. */
import {existsSync, readdirSync, readFileSync, rmSync, symlinkSync} from 'node:fs';
import {delimiter, dirname, join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {beforeAll, expect, test} from '@jest/globals';
import {load} from 'js-yaml';
import {Operator} from '../support/api-server.js';
import {settled} from '../support/builders.js';
import {findOrInstall} from '../support/find-programs.js';
import {useApiServer} from '../support/live.js';
import {programs} from '../support/programs.js';
import {eventually, PLUGIN, ROOT} from '../support/sandbox.js';
import {inTerminal} from '../support/terminal.js';

const BUILT = join(ROOT, '.cache/packages');
const MANIFEST = join(BUILT, 'krew-manifest.yaml');
const [{uri: archive}] = load(readFileSync(MANIFEST, 'utf8')).spec.platforms;
const SLOW = 900_000;

const server = useApiServer();
let namespace;
beforeAll(async () => ({namespace} = await server.seed(settled(['a', 'b'])('v1beta2'))));

/** Has kubectl, and no plugin yet. */
function newcomer() {
  const user = new Operator(server, {namespace});
  rmSync(join(user.home, 'bin/kubectl-capi_scaledown'));
  return user;
}

async function succeed(running) {
  const result = await running;
  expect(result).toMatchObject({code: 0});
  return result.stdout;
}

async function expectWorking(user, path) {
  const env = {PATH: path.join(delimiter)};
  expect(await succeed(user.kubectl('capi-scaledown explain md/web -o name', {env}))).toBe(
    'machine.cluster.x-k8s.io/a\n',
  );
  await eventually(
    async () =>
      expect(await succeed(user.kubectl('__complete capi-scaledown explain md/', {env}))).toBe('md/web\n:4\n'),
    20_000,
  );
  await inTerminal(programs.tmux, user, 'capi-scaledown md/web', {program: programs.kubectl, env}, async (terminal) => {
    await terminal.waitFor('cut at 1: 1 goes');
    terminal.press('q');
    await terminal.waitFor('[exit 0, tty restored]');
  });
}

test(
  'krew installs the archive, and it runs with no Node on PATH',
  async () => {
    const user = newcomer();
    const {'kubectl-krew': krew} = findOrInstall('krew', {programs: ['kubectl-krew'], packages: ['kubectl-krew']});
    symlinkSync(krew, join(user.home, 'bin/kubectl-krew'));
    await succeed(
      user.kubectl(`krew install --manifest=${MANIFEST} --archive=${join(BUILT, archive)}`, {
        env: {KREW_NO_UPGRADE_CHECK: '1'},
      }),
    );
    const path = [join(user.home, 'bin'), join(user.home, '.krew/bin')];
    await succeed(user.kubectl('capi-scaledown completion', {env: {PATH: path.join(delimiter)}}));
    await expectWorking(user, path);

    const store = join(user.home, '.krew/store/capi-scaledown');
    const files = join(store, readdirSync(store)[0]);
    expect(readdirSync(files).sort()).toEqual(['LICENSE', 'THIRD-PARTY-NOTICES.txt', 'kubectl-capi_scaledown']);
    expect(readFileSync(join(files, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^@kubernetes\/client-node 1[^]*^ink \d[^]*^Bun \d/m,
    );
  },
  SLOW,
);

test('the executable reads and runs nothing from the current folder', async () => {
  const user = newcomer();
  const trap = "require('node:fs').writeFileSync('sprung', '');";
  for (const file of ['.env', '.env.local', '.env.production']) user.write(`project/${file}`, 'KUBECONFIG=/nowhere\n');
  for (const file of ['trap.js', 'node_modules/typescript/index.js', 'node_modules/react-devtools-core/index.js'])
    user.write(`project/${file}`, trap);
  user.write('project/bunfig.toml', 'preload = ["./trap.js"]\n');
  user.write('project/package.json', {name: 'x', oclif: {hooks: {init: './trap.js'}}});
  user.write('project/tsconfig.json', {});
  const cwd = join(user.home, 'project');
  expect(await succeed(user.exec(PLUGIN, ['explain', 'md/web', '-o', 'name'], {cwd}))).toBe(
    'machine.cluster.x-k8s.io/a\n',
  );
  expect(existsSync(join(cwd, 'sprung'))).toBe(false);
});

/** npm keeps its own settings and cache, or it could not reach the registry. */
const npmSettings = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(cache|userconfig|globalconfig|registry)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  ),
);
const npm = (user, args, cwd?) => succeed(user.exec('npm', args, {env: npmSettings, cwd}));

test.each([
  [
    'its tarball',
    async (user) => [
      `./${(await npm(user, ['pack', '--silent', '--ignore-scripts', `--pack-destination=${user.home}`], ROOT)).trim()}`,
    ],
  ],
  ['a Git URL', () => ['--install-links', `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`]],
])(
  'npm installs from %s',
  async (_, source) => {
    const user = newcomer();
    await npm(user, ['install', '--global', `--prefix=${join(user.home, 'npm')}`, ...(await source(user))]);
    const bin = join(user.home, 'npm/bin');
    expect(readdirSync(bin).sort()).toEqual([
      'kubectl-capi-scaledown',
      'kubectl-capi_scaledown',
      'kubectl_complete-capi_scaledown',
    ]);
    await expectWorking(user, [bin, join(user.home, 'bin'), dirname(process.execPath)]);
  },
  SLOW,
);

test('the workflows pass actionlint', async () => {
  const {actionlint} = findOrInstall('actionlint', {programs: ['actionlint'], packages: ['actionlint']});
  const workflows = readdirSync(join(ROOT, '.github/workflows')).map((name) => join(ROOT, '.github/workflows', name));
  expect(await newcomer().exec(actionlint, [...workflows, 'examples/ci/github-workflow.yaml'], {cwd: ROOT})).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
});

test("the release's smoke test passes on this platform's archive", async () => {
  expect(await succeed(newcomer().exec(join(ROOT, 'scripts/smoke-test.sh'), [join(BUILT, archive)]))).toContain(
    'would be deleted',
  );
});

test('a TypeScript project can import the library with its types and schemas, and installs nothing else', async () => {
  const user = newcomer();
  const tarball = (
    await npm(user, ['pack', '--silent', '--ignore-scripts', `--pack-destination=${user.home}`], ROOT)
  ).trim();
  user.write('package.json', {type: 'module'});
  await npm(user, ['install', `./${tarball}`]);
  expect(readdirSync(join(user.home, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'kubectl-capi-scaledown',
  ]);
  expect(existsSync(join(user.home, 'node_modules/kubectl-capi-scaledown/schemas/plan-list.schema.json'))).toBe(true);
  user.write(
    'main.ts',
    `import {explain, type Plan} from 'kubectl-capi-scaledown';
    const plan: Plan = explain(${JSON.stringify(settled(['a', 'b'])('v1beta2'))}, {target: 'md/web'}).items[0];
    // @ts-expect-error There is no such fate.
    console.log(plan.machines[0].name, plan.machines[0].fate === 'perhaps');`,
  );
  await succeed(user.exec(join(ROOT, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'main.ts']));
  expect(await succeed(user.exec(process.execPath, ['main.js']))).toBe('a false\n');

  // The live entry point takes a KubeConfig of the program's own client-node.
  symlinkSync(join(ROOT, 'node_modules/@kubernetes'), join(user.home, 'node_modules/@kubernetes'));
  user.write(
    'live.ts',
    `import {KubeConfig} from '@kubernetes/client-node';
    import {explain, type PlanList} from 'kubectl-capi-scaledown/live';
    const config = new KubeConfig();
    config.loadFromDefault();
    const list: PlanList = await explain(config, {target: 'md/web'});
    const resolve = (import.meta as unknown as {resolve: (name: string) => string}).resolve;
    console.log(list.items[0].machines[0].name, resolve('kubectl-capi-scaledown/schemas/diff.schema.json').endsWith('.json'));`,
  );
  await succeed(
    user.exec(join(ROOT, 'node_modules/.bin/tsc'), ['--strict', '--skipLibCheck', '--module', 'nodenext', 'live.ts']),
  );
  expect(await succeed(user.exec(process.execPath, ['live.js']))).toBe('a true\n');
});
