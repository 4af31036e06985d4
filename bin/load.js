// Compiles the quick bundle. With V8's cache from the build, start-up skips parsing; V8 ignores a cache from another version.
const {readFileSync, writeFileSync} = require('node:fs');
const {join} = require('node:path');
const {Script} = require('node:vm');
const {crc32} = require('node:zlib');

const BUNDLE = join(__dirname, '../dist/quick.cjs');
const CACHE = `${BUNDLE}.cache`;
const SEAL_LENGTH = 8;

const source = readFileSync(BUNDLE);

// V8 itself compares only the length of the source, so it would run old code, and it crashes on a damaged cache.
function sealOf(data) {
  return crc32(data, crc32(source)).toString(16).padStart(SEAL_LENGTH, '0');
}

function readCache() {
  try {
    const file = readFileSync(CACHE);
    const data = file.subarray(SEAL_LENGTH);
    return file.toString('latin1', 0, SEAL_LENGTH) === sealOf(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

const script = new Script(source.toString(), {filename: BUNDLE, cachedData: readCache()});
const bundle = {exports: {}};
script.runInThisContext()(bundle, require, BUNDLE, join(BUNDLE, '..'));

function saveCache() {
  const data = script.createCachedData();
  writeFileSync(CACHE, Buffer.concat([Buffer.from(sealOf(data)), data]));
}

module.exports = {main: bundle.exports.main, saveCache};
