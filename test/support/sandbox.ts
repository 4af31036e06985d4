import {spawn} from 'node:child_process';
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, dirname, join, resolve} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {checkOutput} from './schemas.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const PLUGIN_ON_NODE = join(ROOT, 'bin/run.js');
/** The build that is being tested: see set-up.js. */
export const PLUGIN = process.env.TEST_PLUGIN ? resolve(process.env.TEST_PLUGIN) : PLUGIN_ON_NODE;

const folders = [];

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'capi-scaledown-')));
  return folders.at(-1);
}

export function removeScratchFolders() {
  for (const folder of folders.splice(0)) rmSync(folder, {recursive: true, force: true});
}

/** A home of its own, and an environment with nothing of the real user's in it. */
export class Sandbox {
  home = scratchFolder();
  env = {
    HOME: this.home,
    LANG: 'C.UTF-8',
    // So that no sentence that a test looks for is wrapped.
    COLUMNS: '10000',
    PATH: [join(this.home, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
  };

  write(name, content, mode?) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content), {
      mode,
    });
    return path;
  }

  start(program, args, {input = '', env = {}, cwd = this.home} = {}) {
    const child = spawn(program, args, {cwd, env: {...this.env, ...env}});
    const output = {stdout: '', stderr: ''};
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    const done = new Promise((succeed, fail) => {
      child.on('error', fail).on('close', (code, signal) => succeed({code: code ?? signal, ...output}));
    }).then((result) => {
      checkOutput(result.stdout);
      return result;
    });
    return {child, output, done};
  }

  exec(program, args, options?) {
    return this.start(program, args, options).done;
  }

  /** Words are split at spaces; pass an array for words that hold some. */
  run(words, options?) {
    return this.exec(PLUGIN, toWords(words), options);
  }

  async json(words, options?) {
    const {code, stdout, stderr} = await this.run([...toWords(words), '-o', 'json'], options);
    if (code !== 0) throw new Error(`exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async plan(words, options?) {
    return (await this.json(words, options)).items[0];
  }
}

export function toWords(words) {
  return Array.isArray(words) ? words : words.split(' ').filter(Boolean);
}

/** Polls until `check` stops throwing. */
export async function eventually(check, timeout = 60_000) {
  for (const deadline = Date.now() + timeout; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
