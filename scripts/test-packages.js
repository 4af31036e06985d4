// Packages this platform's executable, installs every kind of package, and repeats on Node.js the suites that depend on the runtime.
import {spawnSync} from 'node:child_process';
import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from './bundling.js';

import {compile, HOST} from './executable.js';

const OUT = join(ROOT, '.cache/packages');
const ON_BOTH_RUNTIMES = [
  'cli/',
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
run(['test', '--', 'test/packages/'], {TEST_PACKAGES: 'true', TEST_BYTECODE: compile(HOST, true)});
run(['test', '--', ...ON_BOTH_RUNTIMES.map((suite) => `test/${suite}`)], {TEST_PLUGIN: join(ROOT, 'bin/run.js')});
