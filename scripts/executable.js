// Compiles the bundle into a self-contained executable.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {isBuiltin} from 'node:module';
import {join} from 'node:path';
import {build} from 'esbuild';
import {extract} from 'tar';
import {FULL_BUNDLE_OPTIONS, ROOT} from './bundling.js';

export const BUN_VERSION = '1.5.0';
const WORK = join(ROOT, '.cache/package');

/** By krew's names. */
export const PLATFORMS = {
  'linux-amd64': {runtime: 'linux-x64', target: 'linux-x64', isFullyTested: true},
  'linux-arm64': {runtime: 'linux-aarch64', target: 'linux-arm64'},
  'darwin-amd64': {runtime: 'darwin-x64', target: 'darwin-x64'},
  'darwin-arm64': {runtime: 'darwin-aarch64', target: 'darwin-arm64'},
  'windows-amd64': {runtime: 'windows-x64', target: 'windows-x64', extension: '.exe'},
};
export const HOST = `${process.platform.replace('win32', 'windows')}-${process.arch.replace('x64', 'amd64')}`;

export const executableName = (platform) => `kubectl-capi_scaledown${PLATFORMS[platform].extension ?? ''}`;

const BUNDLE = join(WORK, 'bundle');
const chunks = () => readdirSync(BUNDLE).map((name) => join(BUNDLE, name));

/** Bun's makers publish each runtime on npm. It is fetched only here, so that npm ci stays light. */
function runtimeOf(platform) {
  const {runtime, extension = ''} = PLATFORMS[platform];
  const folder = join(WORK, `bun-${runtime}-${BUN_VERSION}`);
  const path = join(folder, 'package/bin', `bun${extension}`);
  if (existsSync(join(folder, 'complete'))) return path;
  mkdirSync(folder, {recursive: true});
  const packed = execFileSync('npm', ['pack', '--silent', `@oven/bun-${runtime}@${BUN_VERSION}`], {
    cwd: folder,
    encoding: 'utf8',
  });
  extract({file: join(folder, packed.trim()), cwd: folder, sync: true});
  rmSync(join(folder, packed.trim()));
  chmodSync(path, 0o755);
  writeFileSync(join(folder, 'complete'), '');
  return path;
}

/** Compiling leaves Bun's own signature in place, where it no longer matches. Only a Mac has the tool to replace it. */
function sign(path) {
  if (process.platform === 'darwin') execFileSync('codesign', ['--force', '--sign', '-', path], {stdio: 'inherit'});
  else console.warn(`${path} has to be signed on a Mac before it is used: see docs/install.md.`);
}

const PLAIN_REQUIRE = '__plainRequire';

/** Bun compiles a built-in module beforehand only if it sees an import or a plain require of it, and esbuild hides each require. */
const requireBuiltIns = {
  name: 'require-built-ins',
  setup(bundler) {
    bundler.onResolve({filter: /^[a-z]/}, ({path, kind}) =>
      isBuiltin(path) && kind === 'require-call' ? {path, namespace: 'built-in'} : undefined,
    );
    bundler.onLoad({filter: /./, namespace: 'built-in'}, ({path}) => ({
      contents: `module.exports = ${PLAIN_REQUIRE}('${path}');`,
    }));
  },
};

/** Bun gets this bundle, never the sources: its own bundler swaps in libraries that ignore proxy-url. */
export async function bundle() {
  rmSync(BUNDLE, {recursive: true, force: true});
  const result = await build({
    ...FULL_BUNDLE_OPTIONS,
    plugins: [...FULL_BUNDLE_OPTIONS.plugins, requireBuiltIns],
    banner: {js: 'const __filename = import.meta.filename, __dirname = import.meta.dirname;'},
    entryPoints: ['src/executable.ts'],
    // Declaring the functions of the TUI and of other commands would cost a short run a twentieth of its time.
    splitting: true,
    outdir: BUNDLE,
  });
  for (const path of chunks())
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(`${PLAIN_REQUIRE}(`, 'require('));
  return result;
}

/** Machine code halves the CPU time, but that compiler is experimental and builds only for the system that it runs on. */
function codeFlags(platform, asBytecode) {
  // --smol collects garbage sooner. That lowers the peak memory of machine code, and only slows bytecode down.
  if (!asBytecode && platform === HOST && PLATFORMS[platform].isFullyTested)
    return ['--aot', '--compile-exec-argv=--smol'];
  // Most runs are over before the work of the just-in-time compiler would pay off.
  return ['--bytecode', '--compile-jit-policy=8', `--compile-executable-path=${runtimeOf(platform)}`];
}

/**
 * Returns the executable's path. Call `bundle` first. It is compiled again only if something has changed.
 * `asBytecode` builds it as the other platforms get it, so that such a build can be tested here.
 */
export function compile(platform, asBytecode = false) {
  const folder = join(WORK, asBytecode ? `${platform}-bytecode` : platform);
  const [path, stamp] = [join(folder, executableName(platform)), join(folder, 'compiled-from')];
  const flags = [
    '--compile',
    '--format=esm',
    '--splitting',
    `--target=bun-${PLATFORMS[platform].target}`,
    ...codeFlags(platform, asBytecode),
    // Without these, a process that holds cluster credentials would read .env and run scripts from the current folder.
    '--no-compile-autoload-dotenv',
    '--no-compile-autoload-bunfig',
  ];
  const inputs = createHash('sha256')
    .update(Buffer.concat(chunks().map((path) => readFileSync(path))))
    .update([BUN_VERSION, ...flags].join())
    .digest('hex');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== inputs) {
    rmSync(folder, {recursive: true, force: true});
    mkdirSync(folder);
    execFileSync(runtimeOf(HOST), ['build', ...flags, 'executable.js', '--outfile', path], {
      cwd: BUNDLE,
      stdio: 'pipe',
    });
    writeFileSync(stamp, inputs);
  }
  if (platform.startsWith('darwin')) sign(path);
  return path;
}
