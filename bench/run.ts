/** `npm run bench [-- PART...]` prints the rows of docs/performance.md. */
import {execFileSync} from 'node:child_process';
import {cpus} from 'node:os';
import {join} from 'node:path';
import {executableName, HOST} from '../scripts/executable.js';
import {PLUGIN_ON_NODE, removeScratchFolders, ROOT, scratchFolder} from '../test/support/sandbox.js';
import {drains} from './drain.js';
import {fleet, leanFleet, oneGroup, sharedClass, sharedNamespace, startServer} from './live.js';
import {choosing, dumps, keyPresses, largeDump} from './offline.js';

const PARTS = ['group', 'dump', 'tui', 'drain', 'fleet', 'lean', 'shared', 'class', 'largest'];
const asked = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (asked.some((part) => !PARTS.includes(part))) throw new Error(`The parts are: ${PARTS.join(', ')}`);

const out = scratchFolder();
execFileSync(process.execPath, [
  join(ROOT, 'scripts/package.js'),
  '--platform=host',
  `--out=${out}`,
  `--manifest=${join(out, 'krew.yaml')}`,
]);
const builds = {executable: join(out, HOST, executableName(HOST)), Node: PLUGIN_ON_NODE};
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.version}\n`);

let server;
try {
  if (asked.includes('dump')) for (const part of [dumps, choosing, largeDump]) await part(builds);
  if (asked.includes('tui')) await keyPresses(builds.executable);
  if (asked.includes('drain')) {
    server = await startServer();
    await drains(server, builds, asked.includes('largest'));
    await server.stop();
  }
  if (asked.some((part) => ['group', 'fleet'].includes(part))) server = await startServer();
  if (asked.includes('group')) await oneGroup(server, builds);
  if (asked.includes('fleet')) await fleet(server, builds, asked.includes('largest'));
  for (const [part, run] of Object.entries({lean: leanFleet, shared: sharedNamespace, class: sharedClass})) {
    if (!asked.includes(part)) continue;
    await server?.stop();
    server = await startServer();
    await run(server, builds);
  }
} finally {
  await server?.stop();
  removeScratchFolders();
}
