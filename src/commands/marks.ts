import {BaseCommand} from '../cli/base-command.js';
import {commonFlags, listingFlags, sourceFlags, targetArgs} from '../cli/flags.js';
import {markListView} from '../output/mark-views.js';
import {safe} from '../output/safe-text.js';
import {listMarks} from '../plan/mark-list.js';
import {parseTarget} from '../plan/targets/parse.js';
import {whereRead} from '../plan/targets/resolve.js';

export default class Marks extends BaseCommand {
  static override summary = 'List every mark and look-alike, and what it will do.';

  static override description = `A look-alike is the key as a label, a legacy or other vendor's key, or a mark in a Machine template. Each comes with the command that fixes it. Nothing is written.`;

  static override usage = 'marks [TARGET] [flags]';

  static override examples = [
    {description: 'Find forgotten marks anywhere:', command: '<%= config.bin %> marks -A'},
    {description: 'In a dump:', command: '<%= config.bin %> marks -f dump.yaml -o wide'},
  ];

  static override strict = false;
  static override args = targetArgs;
  static override flags = {...commonFlags, ...sourceFlags, ...listingFlags};

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Marks);
    const target = parseTarget(argv as string[]);
    const {'capi-version': capiVersion, 'capi-cluster': capiCluster} = flags;
    const inventory = await this.readInventory(flags, target);
    const list = listMarks(inventory, {target, capiCluster, capiVersion});
    this.console.show(markListView(list, this.viewOptions(inventory, flags)));
    if (list.items.length === 0) this.console.tell(safe(`No marks found ${whereRead(inventory, capiCluster)}.`));
  }
}
