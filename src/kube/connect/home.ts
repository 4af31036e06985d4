import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';

/** kubectl's `~/.kube`. Windows has three ideas of a home, and kubectl prefers the one that holds a kubeconfig. */
export function kubeFolder(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return join(env.HOME ?? homedir(), '.kube');
  const {HOME: home, USERPROFILE: profile, HOMEDRIVE: drive, HOMEPATH: path} = env;
  const onDrive = drive && path && drive + path;
  const chosen =
    [home, onDrive, profile].find((folder) => folder && existsSync(join(folder, '.kube', 'config'))) ??
    [home, profile, onDrive].find((folder) => folder && existsSync(folder));
  return join(chosen ?? homedir(), '.kube');
}
