// Finds or installs the real programs that the live tests run, and hands their paths to the tests in the environment.
import {spawnSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {fileURLToPath} from 'node:url';

const CACHE = fileURLToPath(new URL('../../.cache', import.meta.url));

const TOOLSETS = {
  kubernetes: {
    programs: ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'],
    packages: ['etcd', 'kubernetes-server=1.34', 'kubernetes-client=1.34'],
  },
  terminal: {programs: ['tmux'], packages: ['tmux']},
};

function locate(programs, folders) {
  const paths = programs.map((program) =>
    folders.map((folder) => join(folder, program)).find((path) => existsSync(path)),
  );
  return paths.every(Boolean)
    ? Object.fromEntries(programs.map((program, index) => [program, paths[index]]))
    : undefined;
}

export function findOrInstall(name, {programs, packages} = TOOLSETS[name]) {
  const prefix = join(CACHE, name);
  const {KUBEBUILDER_ASSETS = '', PATH = ''} = process.env;
  const found =
    locate(programs, [KUBEBUILDER_ASSETS, ...PATH.split(delimiter)].filter(Boolean)) ??
    locate(programs, [join(prefix, 'bin')]);
  if (found) return found;
  process.stderr.write(`\nInstalling ${packages.join(', ')} from conda-forge into ${prefix}\n`);
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  spawnSync('micromamba', ['create', ...options, ...packages], {stdio: ['ignore', 2, 2]});
  return locate(programs, [join(prefix, 'bin')]);
}

export default function findPrograms() {
  const paths = {};
  for (const [name, {programs}] of Object.entries(TOOLSETS)) {
    const found = findOrInstall(name);
    Object.assign(paths, found);
    if (found) continue;
    const problem = `${programs.join(', ')} not found. Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba.`;
    if (process.env.CI === 'true') throw new Error(problem);
    process.stderr.write(
      `\n${'!'.repeat(80)}\nSKIPPING THE LIVE ${name.toUpperCase()} TESTS: ${problem}\n${'!'.repeat(80)}\n`,
    );
  }
  process.env.TEST_PROGRAMS = JSON.stringify(paths);
}
