import {Config, Plugin, settings, type Command, type Interfaces} from '@oclif/core';
import manifest from '../../oclif.manifest.json' with {type: 'json'};
import pjson from '../../package.json' with {type: 'json'};

/** oclif's configuration with nothing read from disk, as a bundle and an executable need. `_manifest` is private, hence the pinned oclif. */
export async function loadConfig(commands: Readonly<Record<string, Command.Class>>): Promise<Config> {
  settings.enableAutoTranspile = false;
  // oclif would start PowerShell to find out.
  if (process.platform === 'win32') process.env.SHELL ??= 'cmd.exe';
  const options = {root: process.execPath, pjson: pjson as unknown as Interfaces.PJSON};
  const plugin = new Plugin({...options, isRoot: true});
  Object.assign(plugin, {
    _manifest: () => Promise.resolve(manifest),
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
