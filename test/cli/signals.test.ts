import {execFileSync} from 'node:child_process';
import {open} from 'node:fs/promises';
import {join} from 'node:path';
import {expect, test} from '@jest/globals';
import {PLUGIN, Sandbox} from '../support/sandbox.js';

// A listener would run only after the computation, and would end the process with a code instead.
test.each(['SIGINT', 'SIGTERM'])('%s itself ends a command that works on a dump', async (signal) => {
  const user = new Sandbox();
  const pipe = join(user.home, 'dump.yaml');
  execFileSync('mkfifo', [pipe]);
  const {child, done} = user.start(PLUGIN, ['explain', '-f', pipe]);
  // This returns once the plugin has opened its end.
  const dump = await open(pipe, 'w');
  child.kill(signal);
  expect((await done).code).toBe(signal);
  await dump.close();
});
