// Compiles the quick bundle. With V8's cache from the build, start-up skips parsing; V8 ignores a cache from another version.
const {readFileSync} = require('node:fs');
const {join} = require('node:path');
const {Script} = require('node:vm');

const BUNDLE = join(__dirname, '../dist/quick.cjs');
const CACHE = `${BUNDLE}.cache`;

function compile(cachedData) {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(BUNDLE, 'utf8')}\n})`;
  return new Script(source, {filename: BUNDLE, cachedData});
}

function evaluate(script) {
  const bundle = {exports: {}};
  script.runInThisContext()(bundle, require, BUNDLE, join(BUNDLE, '..'));
  return bundle.exports;
}

module.exports = {CACHE, compile, evaluate};
