/** Bridges kubectl's way with arguments and oclif's. */
import {parseArgs} from 'node:util';
import type {Interfaces} from '@oclif/core';
import {closest, distance} from 'fastest-levenshtein';
import {typesSpelled} from '../plan/targets/parse.js';
import {UsageError} from '../util/errors.js';

export interface CommandShape {
  readonly flags: Interfaces.FlagInput;
  readonly args: Interfaces.ArgInput;
}

type KnownFlags = ReadonlyMap<string, Interfaces.FlagInput[string]>;

const HELP = 'kubectl capi-scaledown --help lists the commands and their flags.';

/**
 * Puts the command word first and fills in a missing one. As in kubectl, flags may stand anywhere,
 * a boolean takes `=true` or `=false`, and of a repeated flag the last one counts.
 */
export function normalizeArgv(
  argv: readonly string[],
  commands: Readonly<Record<string, CommandShape>>,
  defaultCommand: (flags: ReadonlyMap<string, readonly string[]>) => string,
): string[] {
  const known = allFlags(commands);
  const {tokens, positionals} = splitArgv(argv, known);

  const flags = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const {name, rawName, value} = token;
    const flag = known.get(name);
    if (!flag && !['help', 'h', 'version'].includes(name)) throw unknownFlag(rawName, [...known.keys()]);
    if (flag?.type !== 'option') flags.set(name, isOn(rawName, value) ? [`--${name}`] : []);
    else if (value === undefined) throw new UsageError(`${rawName} needs a value.`, HELP);
    else flags.set(name, [...(flag.multiple ? (flags.get(name) ?? []) : []), `--${name}=${value}`]);
  }

  const asksForHelp = flags.has('help') || flags.has('h') || positionals[0] === 'help';
  const [first = '', ...rest] = positionals[0] === 'help' ? positionals.slice(1) : positionals;
  const isCommand = Object.hasOwn(commands, first);
  if (asksForHelp) return isCommand ? [first, '--help'] : ['--help'];
  if (flags.has('version')) return ['version'];
  if (!isCommand && rest.length > 0 && typesSpelled(first).length === 0)
    rejectMisspelledCommand(first, Object.keys(commands));

  const command = isCommand ? first : defaultCommand(flags);
  const stranger = [...flags.keys()].find((name) => !Object.hasOwn(commands[command]?.flags ?? {}, name));
  if (stranger)
    throw new UsageError(`${command} does not take --${stranger}.`, `See kubectl capi-scaledown ${command} --help.`);
  return [command, ...[...flags.values()].flat(), '--', ...(isCommand ? rest : positionals)];
}

export function allFlags(commands: Readonly<Record<string, CommandShape>>): KnownFlags {
  return new Map(Object.values(commands).flatMap(({flags}) => Object.entries(flags)));
}

interface SplitArgv {
  readonly tokens: readonly (
    | {kind: 'option'; name: string; rawName: string; value?: string | undefined}
    | {kind: 'positional' | 'option-terminator'}
  )[];
  readonly positionals: string[];
  readonly values: Readonly<Record<string, unknown>>;
}

/** Tells flags, their values and the other words apart, and rejects nothing. */
export function splitArgv(argv: readonly string[], known: KnownFlags): SplitArgv {
  const options = Object.fromEntries(
    [...known].map(([name, flag]) => {
      const shape =
        flag.type === 'boolean'
          ? ({type: 'boolean'} as const)
          : ({type: 'string', multiple: flag.multiple === true} as const);
      return [name, {...shape, ...(flag.char ? {short: flag.char} : {})}];
    }),
  );
  const args = argv.map((word, index) => {
    // As in kubectl, a bare --dry-run means a client one. It must not swallow the Machine that follows it.
    if (word === '--dry-run' && !/^(none|client|server)$/.test(argv[index + 1] ?? '')) return '--dry-run=client';
    return word.replace(/^-([a-zA-Z])=/, (whole, char) => longName(known, char as string) ?? whole);
  });
  return parseArgs({args, options, strict: false, allowPositionals: true, tokens: true});
}

function longName(known: KnownFlags, char: string): string | undefined {
  const [name] = [...known].find(([, flag]) => flag.char === char) ?? [];
  return name && `--${name}=`;
}

function isOn(rawName: string, value: string | undefined): boolean {
  if (value === undefined || /^(true|t|1)$/i.test(value)) return true;
  if (/^(false|f|0)$/i.test(value)) return false;
  throw new UsageError(`${rawName} is either true or false.`, `Give ${rawName} alone, or ${rawName}=false.`);
}

function unknownFlag(rawName: string, names: readonly string[]): UsageError {
  const guess = `--${closest(rawName.replace(/^-+/, ''), names)}`;
  return new UsageError(
    `Unknown flag ${rawName}.`,
    rawName.length > 3 && distance(rawName, guess) <= 2 ? `Did you mean ${guess}?` : HELP,
  );
}

function rejectMisspelledCommand(word: string, names: readonly string[]): void {
  const guess = closest(word, names);
  if (word.length > 3 && distance(word, guess) <= 2)
    throw new UsageError(`Unknown command "${word}".`, `Did you mean ${guess}?`);
}
