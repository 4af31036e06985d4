import {BaseCommand} from '../base-command.js';
import {commonFlags} from '../flags.js';
import {showHelp} from '../help.js';

export default class Options extends BaseCommand {
  static override summary = 'List the connection flags, which every command takes as kubectl does.';
  static override usage = 'options';
  static override flags = commonFlags;

  async run(): Promise<void> {
    await this.parse(Options);
    await showHelp(this.config, 'options');
  }
}
