// Packages this platform's executable, installs every kind of package, and repeats on the executable the suites that depend on the runtime.
import {spawnSync} from 'node:child_process';
import {readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from './bundling.js';

const OUT = join(ROOT, '.cache/packages');
const SUITES = [
  'packages/',
  'cli/explain',
  'live/connection',
  'live/kubeconfig',
  'live/oidc',
  'live/lost-output',
  'live/tui',
  'live/completion',
  'live/mark',
  'live/remove\\.',
];

function run(args, env = {}) {
  const {status} = spawnSync('npm', args, {cwd: ROOT, stdio: 'inherit', env: {...process.env, ...env}});
  if (status !== 0) process.exit(status ?? 1);
}

rmSync(OUT, {recursive: true, force: true});
run(['run', 'package', '--', '--platform=host', `--out=${OUT}`, `--manifest=${join(OUT, 'krew-manifest.yaml')}`]);
const platform = readdirSync(OUT, {withFileTypes: true}).find((entry) => entry.isDirectory()).name;
run(['test', '--', ...SUITES.map((suite) => `test/${suite}`)], {
  TEST_PLUGIN: join(OUT, platform, 'kubectl-capi_scaledown'),
});
