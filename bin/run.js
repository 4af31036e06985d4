#!/usr/bin/env node
const {main} = require('./load.js');

const argv = process.argv.slice(2);
const runFullBundle = async () => (await import('../dist/main.js')).main(argv);

main(argv, runFullBundle);
