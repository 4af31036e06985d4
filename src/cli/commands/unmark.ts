import {Flags} from '@oclif/core';
import {isMachineTarget, type Target} from '../../model/targets.js';
import {parseSelection, parseTarget} from '../../plan/targets/parse.js';
import {UsageError} from '../../util/errors.js';
import {ageFlag, commonFlags, machineArgs, writingFlags} from '../flags.js';
import {MarkingCommand} from '../marking-command.js';

export default class Unmark extends MarkingCommand {
  static override summary = 'Remove the mark from Machines.';

  static override description = `Removes the annotation cluster.x-k8s.io/delete-machine, then shows what the next scale-down would do.

It also clears the hold or note of an unfinished run. Where that releases a Machine, or changes which is deleted, you are asked first.`;

  static override usage = [
    'unmark MACHINE... [flags]',
    'unmark TARGET --all [flags]',
    'unmark [TARGET] --older-than DURATION [flags]',
  ];

  static override examples = [
    {description: 'One Machine:', command: '<%= config.bin %> unmark prod-web-7kq4p-pvk3s'},
    {description: 'Stale marks, anywhere:', command: '<%= config.bin %> unmark -A --older-than 7d'},
    {description: 'Every Machine of a group:', command: '<%= config.bin %> unmark md/prod-web --all'},
  ];

  static override strict = false;
  static override args = machineArgs;
  static override flags = {
    ...commonFlags,
    ...writingFlags,
    all: Flags.boolean({summary: 'Clear every mark in the group that is named.'}),
    'older-than': ageFlag({summary: 'Clear every mark that is known to be at least this old.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Unmark);
    const words = argv as string[];
    const olderThan = flags['older-than'];
    const selection =
      flags.all || olderThan !== undefined
        ? {target: groupToClear(words, flags.selector, olderThan !== undefined), olderThan}
        : parseSelection(words, flags.selector);
    await this.changeMarks({operation: 'unmark', selection}, flags);
  }
}

function groupToClear(words: readonly string[], selector: string | undefined, isOptional: boolean): Target | undefined {
  const target = parseTarget(words);
  if ((target ? !isMachineTarget(target) : isOptional) && selector === undefined) return target;
  throw new UsageError(
    `${isOptional ? '--older-than takes at most' : '--all takes'} one group, and no selector.`,
    'Name it, as in: unmark md/NAME --all',
  );
}
