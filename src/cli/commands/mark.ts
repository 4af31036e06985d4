import {commonFlags, machineArgs, reasonFlag, writingFlags} from '../flags.js';
import {MarkingCommand} from '../marking-command.js';
import {parseSelection} from '../../plan/targets/parse.js';

export default class Mark extends MarkingCommand {
  static override summary = 'Mark Machines to go first at the next scale-down.';

  static override description = `Sets the annotation cluster.x-k8s.io/delete-machine, then shows what the next scale-down would do and the command for it. An existing mark is left as it is.

Where the mark itself would cause or redirect a deletion, you are asked first.`;

  static override usage = 'mark MACHINE... [flags]';

  static override examples = [
    {description: 'By its Node, saying why:', command: '<%= config.bin %> mark node/ip-10-0-3-17 --reason "bad disk"'},
    {description: 'See what marking by label would do:', command: '<%= config.bin %> mark -l rack=r7 --dry-run=server'},
  ];

  static override strict = false;
  static override args = machineArgs;
  static override flags = {...commonFlags, ...writingFlags, reason: reasonFlag};

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Mark);
    const selection = parseSelection(argv as string[], flags.selector);
    await this.changeMarks({operation: 'mark', selection, reason: flags.reason}, flags);
  }
}
