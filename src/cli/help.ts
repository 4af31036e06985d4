/** Help in kubectl's order: what a command does, examples, and then its own flags. The connection flags are behind `options`. */

import {type Command, CommandHelp, type Config, Help, type HelpSectionRenderer} from '@oclif/core';
import {styleFor} from '../output/style.js';

type Section = {header: string; generate: HelpSectionRenderer};

const ORDER = ['DESCRIPTION', 'EXAMPLES', 'USAGE', 'ARGUMENTS', 'FLAGS'];

class BriefCommandHelp extends CommandHelp {
  protected override sections(): Section[] {
    const all = super.sections();
    return ORDER.flatMap((header) => all.find((one) => one.header === header) ?? []);
  }

  /** oclif would repeat the summary here. */
  protected override description(): string | undefined {
    return this.command.description && this.wrap(this.render(this.command.description));
  }

  protected override examples(): string {
    const lines = (this.command.examples ?? []).flatMap((example) =>
      typeof example === 'string' ? example : [`# ${example.description.replace(/:$/, '')}`, example.command],
    );
    return lines.map((line) => this.render(line)).join('\n');
  }
}

/** oclif would break a long list of values in the middle of a word. */
function withValuesInWords(flag: Command.Flag.Cached): Command.Flag.Cached {
  if (flag.type !== 'option' || !flag.options) return flag;
  const {options, summary = '', helpValue = 'VALUE'} = flag;
  const values = options.map((value) => (value === flag.default ? `${value} (the default)` : value));
  return {
    ...flag,
    helpValue,
    summary: `${summary} One of: ${values.join(', ')}.`,
    options: undefined,
    default: undefined,
  };
}

class BriefHelp extends Help {
  protected override CommandHelpClass = BriefCommandHelp;

  protected override formatCommand(command: Command.Loadable): string {
    const isOptions = command.id === 'options';
    const flags = Object.entries(command.flags).filter(([, {helpGroup}]) => (helpGroup === 'CONNECTION') === isOptions);
    const text = super.formatCommand({
      ...command,
      flags: Object.fromEntries(flags.map(([name, flag]) => [name, withValuesInWords(flag)])),
    });
    const connects = Object.values(command.flags).some(({helpGroup, hidden}) => helpGroup === 'CONNECTION' && !hidden);
    return connects && !isOptions ? `${text}\n\n"${this.config.bin} options" lists the connection flags.` : text;
  }
}

export function showHelp(config: Config, command?: string): Promise<void> {
  const maxWidth = Math.max(styleFor(process.stdout, process.env).width, 60);
  return new BriefHelp(config, {maxWidth}).showHelp(command ? [command] : []);
}
