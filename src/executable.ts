/** The entry of the self-contained executables. */
import {basename} from 'node:path';
import {main} from './main.js';

// A link of the completer's name to the executable works as the completer.
const isCompleter = basename(process.argv0).startsWith('kubectl_complete-');

void main([...(isCompleter ? ['__complete'] : []), ...process.argv.slice(2)]);
