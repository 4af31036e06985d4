import {Config, Plugin, settings, type Command, type Interfaces} from '@oclif/core';
import manifest from '../../oclif.manifest.json' with {type: 'json'};
import pjson from '../../package.json' with {type: 'json'};

/** oclif's configuration with nothing read from disk, as a bundle and an executable need. `_manifest` is private, hence the pinned oclif. */
export async function loadConfig(commands: Readonly<Record<string, Command.Class>>, wanted: string): Promise<Config> {
  settings.enableAutoTranspile = false;
  // oclif would start PowerShell to find out.
  if (process.platform === 'win32') process.env.SHELL ??= 'cmd.exe';
  const options = {root: process.execPath, pjson: pjson as unknown as Interfaces.PJSON};
  // oclif sorts its commands by locale, and starting that machinery costs a tenth of a run. One command needs no sorting.
  const listed = Object.entries(manifest.commands).filter(([id]) => id === wanted || !Object.hasOwn(commands, wanted));
  const plugin = new Plugin({...options, isRoot: true});
  Object.assign(plugin, {
    _manifest: () => Promise.resolve({...manifest, commands: Object.fromEntries(listed)}),
    findCommand: (id: string) => Promise.resolve(commands[id] && Object.assign(commands[id], {id, plugin})),
  });
  await plugin.load();
  const config = new Config({
    ...options,
    plugins: new Map([[plugin.name, plugin]]),
    userPlugins: false,
    devPlugins: false,
  });
  await config.load();
  return config;
}
