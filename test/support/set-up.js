// Runs once before all tests. It hands them the paths of the real programs and of the plugin in the environment.
import {bundle, compile, HOST} from '../../scripts/executable.js';
import findPrograms from './find-programs.js';

/** The tests run what krew installs. TEST_PLUGIN names another build, such as bin/run.js for the one on Node.js. */
async function buildExecutable() {
  try {
    await bundle();
    process.env.TEST_PLUGIN = compile(HOST);
  } catch (error) {
    if (process.env.CI === 'true') throw error;
    process.stderr.write(`\nTESTING THE PLUGIN ON NODE.JS, AS THE EXECUTABLE COULD NOT BE BUILT: ${error.message}\n`);
  }
}

export default async function setUp() {
  findPrograms();
  if (!process.env.TEST_PLUGIN) await buildExecutable();
}
