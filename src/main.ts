import {run} from '@oclif/core';
import {normalizeArgv} from './cli/argv.js';
import {handleInterrupts} from './cli/interrupts.js';
import {loadConfig} from './cli/oclif-config.js';
import {reportError} from './cli/report-error.js';
import Explain from './commands/explain.js';
import Mark from './commands/mark.js';
import Marks from './commands/marks.js';
import Remove from './commands/remove.js';
import Unmark from './commands/unmark.js';
import Version from './commands/version.js';

/** `oclif manifest` reads this export. */
export const commands = {explain: Explain, mark: Mark, marks: Marks, remove: Remove, unmark: Unmark, version: Version};

export async function main(argv: readonly string[]): Promise<void> {
  handleInterrupts();
  try {
    const [command = '', ...rest] = normalizeArgv(argv, commands, () => 'explain');
    await run([command, ...rest], await loadConfig(commands, command));
  } catch (error) {
    process.exitCode = reportError(error);
  }
}
