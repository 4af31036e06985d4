#!/usr/bin/env node
const {readFileSync} = require('node:fs');
const {CACHE, compile, evaluate} = require('./load.js');

evaluate(compile(readFileSync(CACHE))).main(process.argv.slice(2));
