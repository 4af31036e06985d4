import {run} from '@oclif/core';
import {normalizeArgv} from './cli/argv.js';
import Completion from './cli/commands/completion.js';
import Deletions from './cli/commands/deletions.js';
import Diff from './cli/commands/diff.js';
import Explain from './cli/commands/explain.js';
import Mark from './cli/commands/mark.js';
import Marks from './cli/commands/marks.js';
import Options from './cli/commands/options.js';
import Remove from './cli/commands/remove.js';
import Replace from './cli/commands/replace.js';
import Tui, {hasTerminal} from './cli/commands/tui.js';
import Unmark from './cli/commands/unmark.js';
import Upcoming from './cli/commands/upcoming.js';
import Version from './cli/commands/version.js';
import {complete} from './cli/completion/complete.js';
import {outputProblem, surviveLostOutput} from './cli/endings.js';
import {showHelp} from './cli/help.js';
import {loadConfig} from './cli/oclif-config.js';
import {handleStrayErrors, reportError} from './cli/report-error.js';
import {UserError} from './util/errors.js';

/** `oclif manifest` reads this export. */
export const commands = {
  completion: Completion,
  deletions: Deletions,
  diff: Diff,
  explain: Explain,
  mark: Mark,
  marks: Marks,
  options: Options,
  remove: Remove,
  replace: Replace,
  tui: Tui,
  unmark: Unmark,
  upcoming: Upcoming,
  version: Version,
};

/** A flag that only `explain` has, such as -o, asks for `explain` on a terminal too. */
function defaultCommand(flags: ReadonlyMap<string, readonly string[]>): 'tui' | 'explain' {
  const fitsTui =
    [...flags.keys()].every((name) => Object.hasOwn(Tui.flags, name)) &&
    !flags.get('filename')?.includes('--filename=-');
  return fitsTui && hasTerminal() ? 'tui' : 'explain';
}

/** A bundle that was built without Ink passes `runFullBundle`, for the TUI. */
export async function main(argv: readonly string[], runFullBundle?: () => Promise<void>): Promise<void> {
  if (argv[0] === '__complete') return complete(argv.slice(1), commands);
  let words: readonly string[] = [];
  try {
    words = normalizeArgv(argv, commands, defaultCommand);
    const [command = '', ...rest] = words;
    if (command === 'tui' && runFullBundle) return await runFullBundle();

    handleStrayErrors();
    surviveLostOutput();
    const config = await loadConfig(commands, command);
    await (rest[0] === '--help' ? showHelp(config, command) : run([command, ...rest], config));
    const problem = await outputProblem();
    if (problem && !process.exitCode)
      throw new UserError(
        `The output could not be written: ${problem}.`,
        'Any writes to the cluster were carried out.',
      );
  } catch (error) {
    process.exitCode = reportError(error, words[0]);
  }
}
