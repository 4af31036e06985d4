import {BaseCommand} from '../base-command.js';
import {ageFlag, commonFlags, listingFlags, sourceFlags, targetArgs} from '../flags.js';
import {failOnAnyFlag} from '../plan-flags.js';
import {markListDocument} from '../../output/documents/listings.js';
import {markListView} from '../../output/mark-views.js';
import {safe} from '../../output/safe-text.js';
import {failOnAny} from '../../plan/gates.js';
import {findMarks} from '../../plan/mark-list.js';
import {parseTarget} from '../../plan/targets/parse.js';
import {whereRead} from '../../plan/targets/resolve.js';

export default class Marks extends BaseCommand {
  static override summary = 'List every mark and look-alike, and what it will do.';

  static override description = `A look-alike seems to be a mark but does not work as one. It can be a label, an annotation with an old or another vendor's key, or a mark in a Machine template. Each comes with the command that fixes it. Nothing is written.`;

  static override usage = 'marks [TARGET] [flags]';

  static override examples = [
    {description: 'Find forgotten marks anywhere:', command: '<%= config.bin %> marks -A'},
    {description: 'As an alert:', command: '<%= config.bin %> marks -A --older-than 7d --fail-on any'},
    {description: 'In a dump:', command: '<%= config.bin %> marks -f dump.yaml -o wide'},
  ];

  static override strict = false;
  static override args = targetArgs;
  static override flags = {
    ...commonFlags,
    ...sourceFlags,
    ...listingFlags,
    'older-than': ageFlag({summary: 'Only the marks that are at least this old, or of unknown age.'}),
    'fail-on': failOnAnyFlag({summary: 'Exit 3 if any mark is listed.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Marks);
    const target = parseTarget(argv as string[]);
    const snapshot = await this.readSnapshot(flags, target);
    this.noteUnknownKinds(snapshot);
    const {marks, checked} = findMarks(snapshot, {target, olderThan: flags['older-than']});
    this.console.show(
      markListView(markListDocument(snapshot, marks, this.console.flags), this.viewOptions(snapshot, flags)),
    );
    if (marks.length === 0) this.console.tell(safe(`No marks found ${whereRead(snapshot)}.`));
    if (flags['fail-on']) failOnAny(checked, marks.length, 'mark', whereRead(snapshot));
  }
}
