/** `npm run bench [-- PART...]` prints the rows of docs/performance.md. */
import {execFileSync} from 'node:child_process';
import {cpus} from 'node:os';
import {PLUGIN_ON_NODE, removeScratchFolders, ROOT} from '../test/support/sandbox.js';
import {drains} from './drain.js';
import {growth} from './growth.js';
import {fleet, leanFleet, oneGroup, sharedClass, sharedNamespace, startServer} from './live.js';
import {keyPresses, largeDump} from './offline.js';

const PARTS = ['group', 'dump', 'growth', 'tui', 'drain', 'fleet', 'lean', 'shared', 'class', 'largest'];
const asked = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (asked.some((part) => !PARTS.includes(part))) throw new Error(`The parts are: ${PARTS.join(', ')}`);

// In a process of its own, as the build scripts find their files by their own place.
const COMPILE = `import {bundle, compile, HOST} from './scripts/executable.js';
await bundle();
console.log(JSON.stringify({executable: compile(HOST), bytecode: compile(HOST, true)}));`;
const compiled = execFileSync(process.execPath, ['--input-type=module', '-e', COMPILE], {cwd: ROOT, encoding: 'utf8'});
const builds = {...JSON.parse(compiled), Node: PLUGIN_ON_NODE};
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.version}\n`);

let server;
try {
  if (asked.includes('dump')) await largeDump(builds);
  if (asked.includes('growth')) await growth(builds);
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
