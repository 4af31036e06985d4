/** Answers kubectl's completion protocol: one candidate to a line, then a directive for the shell. */
import {setTimeout as sleep} from 'node:timers/promises';
import type {Interfaces} from '@oclif/core';
import {groupTypes, machineTypes} from '../../controllers/registry.js';
import {LAST_PATCHES} from '../../controllers/release/cluster-api.js';
import {resemblesMark} from '../../model/keys.js';
import {NODE, targetName} from '../../model/kinds.js';
import {CLUSTER, isMachine, POLICIES} from '../../model/objects.js';
import {typesSpelled} from '../../plan/targets/parse.js';
import {formatVersion} from '../../util/version.js';
import {allFlags, type CommandShape, splitArgv} from '../argv.js';
import {Lookups} from './lookups.js';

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

export interface Candidates {
  /** Known without asking anyone. */
  readonly known: readonly string[];
  readonly lookedUp?: Promise<readonly string[]>;
  /** The shell should offer file names. */
  readonly isFile?: boolean;
}

const NONE: Candidates = {known: []};
const MACHINE_PREFIXES = ['machine/', 'node/'];

/** `words` are those after the plugin's name. The last is the one being typed. */
function candidatesFor(words: readonly string[], commands: Readonly<Record<string, CommandShape>>): Candidates {
  const current = words.at(-1) ?? '';
  const flags = allFlags(commands);
  const {tokens, positionals, values} = splitArgv(words.slice(0, -1), flags);
  const lookups = new Lookups(values);
  const [first = '', ...rest] = positionals;
  const command = Object.hasOwn(commands, first) ? first : undefined;

  const last = tokens.at(-1);
  const awaiting =
    last?.kind === 'option' && last.value === undefined && flags.get(last.name)?.type === 'option'
      ? last.name
      : undefined;
  const [, inlineFlag] = /^--([\w-]+)=/.exec(current) ?? [];
  const flagName = awaiting ?? inlineFlag;
  const ownFlags: Interfaces.FlagInput = commands[command ?? 'explain']?.flags ?? {};
  if (flagName) return valuesOf(flagName, ownFlags[flagName] ?? flags.get(flagName), lookups);
  if (current.startsWith('-'))
    return {
      known: [...Object.keys(ownFlags).filter((name) => !ownFlags[name]?.hidden), 'help'].map((name) => `--${name}`),
    };
  if (first === 'help') return {known: Object.keys(commands)};
  if (positionals.length === 0 && !current.includes('/')) return {known: [...Object.keys(commands), 'help']};

  const earlier = command ? rest : positionals;
  const args = commands[command ?? 'explain']?.args ?? {};
  const takesMachines = 'machine' in args && values.all === undefined;
  if (!('machine' in args || 'target' in args)) return NONE;
  const twoWordKind = earlier.length === 1 && typesSpelled(earlier[0] ?? '').length > 0 ? earlier[0] : undefined;
  if (twoWordKind) return {known: [], lookedUp: namesOfKind(twoWordKind, lookups, command === 'unmark')};
  if (!takesMachines && earlier.length > 0) return NONE;

  const spelling = current.includes('/') ? current.slice(0, current.indexOf('/')) : undefined;
  const untyped = (names: readonly string[]): string[] => names.filter((name) => !earlier.includes(name));
  if (spelling)
    return {
      known: [],
      lookedUp: namesOfKind(spelling, lookups, command === 'unmark' && takesMachines).then((names) =>
        untyped(names.map((name) => `${spelling}/${name}`)),
      ),
    };
  if (takesMachines)
    return {known: MACHINE_PREFIXES, lookedUp: namesOfKind('machine', lookups, command === 'unmark').then(untyped)};
  const groups = lookups
    .objects(groupTypes())
    .then((objects) =>
      objects.flatMap((group) =>
        current === '' || targetName(group).startsWith(current) ? targetName(group) : group.name,
      ),
    );
  return {known: MACHINE_PREFIXES, lookedUp: groups};
}

async function namesOfKind(spelling: string, lookups: Lookups, onlyMarked: boolean): Promise<string[]> {
  const types = typesSpelled(spelling);
  const [type] = types;
  if (!type) return [];
  const objects = await lookups.objects(type === NODE ? machineTypes() : types);
  return objects.flatMap((object) => {
    if (!isMachine(object)) return object.name;
    if (onlyMarked && !Object.keys(object.annotations).some(resemblesMark)) return [];
    return type === NODE ? (object.node ?? []) : object.name;
  });
}

function valuesOf(name: string, flag: Interfaces.FlagInput[string] | undefined, lookups: Lookups): Candidates {
  if (flag?.type !== 'option') return NONE;
  if (flag.options) return {known: flag.options};
  if (/^(FILE|DIR)/.test(String(flag.helpValue))) return {known: [], isFile: true};
  switch (name) {
    case 'policy':
      return {known: POLICIES};
    case 'balance-by':
      return {known: ['zone']};
    case 'expect':
      return {known: ['marked']};
    case 'capi-version':
      return {known: LAST_PATCHES.map(formatVersion)};
    case 'namespace':
      return {known: [], lookedUp: lookups.namespaces()};
    case 'capi-cluster':
      return {
        known: [],
        lookedUp: lookups.objects([CLUSTER]).then((clusters) => clusters.map((cluster) => cluster.name)),
      };
    case 'workload-context':
      return {known: [], lookedUp: lookups.kubeconfigEntries('contexts')};
    case 'context':
    case 'cluster':
    case 'user':
      return {known: [], lookedUp: lookups.kubeconfigEntries(`${name}s`)};
    default:
      return NONE;
  }
}
