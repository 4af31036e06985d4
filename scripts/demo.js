// `npm start`: opens the TUI on the example fleet, or in a pipe explains it. With arguments, it runs those on the example instead.
import {spawnSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const exampleFor = ([command]) => [
  command === 'diff' ? '--base' : '-f',
  'examples/fleet.yaml',
  '--now',
  '2026-06-01T12:00:00Z',
];
const WORKLOAD = ['--workload-file', 'examples/workload.yaml'];
const TOUR = [
  ['explain'],
  ['explain', 'md/prod-web', '--replicas', '3', '--drain'],
  ['diff', '-f', 'examples/change.yaml'],
  ['upcoming'],
];

const given = process.argv.slice(2);
const isTour = given.length === 0 && !(process.stdin.isTTY && process.stdout.isTTY);
for (const words of isTour ? TOUR : [given]) {
  if (isTour) console.log(`\n$ kubectl capi-scaledown ${words.join(' ')}`);
  const forecasts = words.length === 0 || words[0] === 'tui' || words.includes('--drain');
  const {status} = spawnSync(
    process.execPath,
    ['bin/run.js', ...words, ...exampleFor(words), ...(forecasts ? WORKLOAD : [])],
    {
      cwd,
      stdio: 'inherit',
    },
  );
  if (status !== 0) process.exit(status ?? 1);
}
