/** Answers kubectl's completion protocol: one candidate to a line, then a directive for the shell. */
import {setTimeout as sleep} from 'node:timers/promises';
import type {CommandShape} from '../argv.js';
import {candidatesFor} from './candidates.js';

/** Someone is waiting with a finger on Tab. */
const PATIENCE = 1500;
const DIRECTIVE = {files: 0, noFiles: 4, noFilesNoSpace: 6};
/** Some shells expand their candidates, so nothing that could run is offered. */
const INERT = /^[\w@%+=:,./-]+$/;

export async function complete(
  words: readonly string[],
  commands: Readonly<Record<string, CommandShape>>,
): Promise<never> {
  const {known, lookedUp, isFile} = candidatesFor(words, commands);
  // An error would land in the middle of the user's command line.
  const found = lookedUp ? await Promise.race([lookedUp.catch(() => []), sleep(PATIENCE, [])]) : [];
  const typed = (words.at(-1) ?? '').replace(/^--[\w-]+=/, '');
  const matches = [...new Set([...known, ...found.toSorted()])].filter(
    (word) => word.startsWith(typed) && INERT.test(word),
  );
  const isPrefix = matches.length === 1 && matches[0]?.endsWith('/');
  const directive = isFile ? DIRECTIVE.files : isPrefix ? DIRECTIVE.noFilesNoSpace : DIRECTIVE.noFiles;
  await new Promise((resolve) => process.stdout.write([...matches, `:${directive}`, ''].join('\n'), resolve));
  // A request or a credential plugin may still be hanging.
  process.exit(0);
}
