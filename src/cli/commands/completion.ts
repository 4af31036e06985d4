import {existsSync, writeFileSync} from 'node:fs';
import {delimiter, join, resolve} from 'node:path';
import {Args, Flags} from '@oclif/core';
import {BaseCommand} from '../base-command.js';
import {commonFlags, hidden} from '../flags.js';
import {safe} from '../../output/safe-text.js';
import {describeFileError, UserError} from '../../util/errors.js';

const PLUGIN = 'kubectl-capi_scaledown';
const COMPLETER = 'kubectl_complete-capi_scaledown';

/** It finds the plugin on PATH, so it outlasts an upgrade. */
const SCRIPT =
  process.platform === 'win32'
    ? {extension: '.cmd', text: `@${PLUGIN} __complete %*\r\n`}
    : {extension: '', text: `#!/bin/sh\nexec ${PLUGIN} __complete "$@"\n`};

const KUBECTL_SET_UP = {
  bash: 'source <(kubectl completion bash)',
  zsh: 'source <(kubectl completion zsh)',
  fish: 'kubectl completion fish | source',
  powershell: 'kubectl completion powershell | Out-String | Invoke-Expression',
};

export default class Completion extends BaseCommand {
  static override summary = 'Set up Tab completion after installing with krew.';

  static override description = `kubectl 1.26 and later completes a plugin by running ${COMPLETER}, which krew cannot install. This writes that small script beside the plugin. An npm install has it already.`;

  static override examples = ['<%= config.bin %> completion', '<%= config.bin %> completion --dir ~/bin'];

  static override args = {
    shell: Args.string({
      ignoreStdin: true,
      options: Object.keys(KUBECTL_SET_UP),
      description: 'Only changes the hint that is shown.',
    }),
  };

  static override flags = {
    ...hidden(commonFlags),
    dir: Flags.string({summary: 'Write the script to this folder, which must be on PATH.', helpValue: 'DIR'}),
    print: Flags.boolean({summary: 'Print the script instead of writing it.'}),
  };

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Completion);
    if (flags.print) return this.console.print(SCRIPT.text.trimEnd());
    const name = COMPLETER + SCRIPT.extension;
    const folder = flags.dir ?? folderOnPathWith(name) ?? folderOnPathWith(PLUGIN, `${PLUGIN}.exe`);
    if (folder === undefined)
      throw new UserError(
        `${PLUGIN} is not on PATH, so kubectl cannot find it either.`,
        'Install the plugin first, or name a folder with --dir.',
      );

    const path = resolve(folder, name);
    const isThere = existsSync(path);
    try {
      if (!isThere) writeFileSync(path, SCRIPT.text, {mode: 0o755, flag: 'wx'});
    } catch (error) {
      throw new UserError(
        `Cannot write ${path}: ${describeFileError(error)}.`,
        'Name another folder on your PATH with --dir.',
      );
    }
    this.console.tell(safe(isThere ? `${path} is there already.` : `Wrote ${path}.`));
    this.console.tell(
      `It works wherever kubectl's own completion is on: ${KUBECTL_SET_UP[(args.shell ?? 'bash') as keyof typeof KUBECTL_SET_UP]}`,
    );
  }
}

function folderOnPathWith(...names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.find((folder) => names.some((name) => existsSync(join(folder, name))));
}
