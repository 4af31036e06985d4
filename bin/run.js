#!/usr/bin/env node
const {main} = require('./load.js');

// Before Node.js 24, inlining costs a quarter of a fleet's CPU, and the run is over before that pays off.
// Setting the flag at once would make V8 reject the cached code of Node's own modules.
if (parseInt(process.versions.node) < 24)
  setTimeout(() => require('node:v8').setFlagsFromString('--no-turbo-inlining'), 200).unref();

const argv = process.argv.slice(2);
const runFullBundle = async () => (await import('../dist/main.js')).main(argv);

main(argv, runFullBundle);
