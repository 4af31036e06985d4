import {BaseCommand} from '../base-command.js';
import {commonFlags, hidden} from '../flags.js';
import {KNOWN_RELEASES} from '../../controllers/release/cluster-api.js';
import {formatVersion} from '../../util/version.js';

export default class Version extends BaseCommand {
  static override summary = "Print the plugin's version and the Cluster API releases it knows.";

  static override examples = ['<%= config.bin %> version'];

  /** Accepted everywhere, as a wrapper script may always pass them. */
  static override flags = hidden(commonFlags);

  async run(): Promise<void> {
    await this.parse(Version);
    const {from, to} = KNOWN_RELEASES;
    this.console.print(
      `${this.config.name} v${this.config.version} (rules for Cluster API ${formatVersion(from)} to ${formatVersion(to)})`,
    );
  }
}
