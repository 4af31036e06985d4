import {run} from '@oclif/core';
import {normalizeArgv} from './cli/argv.js';
import {loadConfig} from './cli/oclif-config.js';
import {reportError} from './cli/report-error.js';
import Explain from './commands/explain.js';
import Version from './commands/version.js';
import {EXIT} from './model/errors.js';

/** `oclif manifest` reads this export. */
export const commands = {explain: Explain, version: Version};

export async function main(argv: readonly string[]): Promise<void> {
  process.once('SIGINT', () => process.exit(EXIT.interrupted));
  try {
    const [command = '', ...rest] = normalizeArgv(argv, commands, () => 'explain');
    await run([command, ...rest], await loadConfig(commands, command));
  } catch (error) {
    process.exitCode = reportError(error);
  }
}
