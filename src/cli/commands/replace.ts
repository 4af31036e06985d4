import {Flags} from '@oclif/core';
import {DeletingCommand, deletingFlags, EXIT_CODES} from '../deleting-command.js';
import {allowFlag, machineArgs} from '../flags.js';
import {parseSelection} from '../../plan/targets/parse.js';

export default class Replace extends DeletingCommand {
  static override summary = 'Swap exactly these Machines for new ones, and keep the count.';
  static override description = `Workers get their successors first, so capacity never dips. Control plane and etcd Machines are deleted one at a time, and only while all the others are healthy. If a run is cut short, the same command carries on.

${EXIT_CODES}`;

  static override usage = 'replace MACHINE... [flags]';
  static override examples = [
    {description: 'Swap one Node:', command: '<%= config.bin %> replace node/ip-10-0-3-17 --reason "bad disk"'},
    {
      description: 'Evacuate a rack, two workers at a time:',
      command: '<%= config.bin %> replace -A -l rack=r7 --batch 2',
    },
    {
      description: 'Where Git owns the count, or no host is spare:',
      command: '<%= config.bin %> replace node/ip-10-0-3-17 --no-surge',
    },
  ];

  static override strict = false;
  static override args = machineArgs;
  static override flags = {
    ...deletingFlags,
    allow: allowFlag('replace'),
    'no-surge': Flags.boolean({summary: 'Delete each Machine before its successor comes, and never touch the count.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Replace);
    const selection = parseSelection(argv as string[], flags.selector);
    const [{session, terms, hooks}, {replaceMachines}] = await Promise.all([
      this.prepare(flags),
      import('../../write/index.js'),
    ]);
    const request = {...terms, selection, allow: flags.allow ?? [], noSurge: Boolean(flags['no-surge'])};
    this.conclude(await replaceMachines(session, request, hooks), flags);
  }
}
