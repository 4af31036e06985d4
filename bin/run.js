#!/usr/bin/env node
const {readFileSync} = require('node:fs');
const {CACHE, compile, evaluate} = require('./load.js');

const argv = process.argv.slice(2);
const runFullBundle = async () => (await import('../dist/main.js')).main(argv);

evaluate(compile(readFileSync(CACHE))).main(argv, runFullBundle);
