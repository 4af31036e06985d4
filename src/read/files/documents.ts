import type {RawObject} from '../../model/decode/decoder.js';
import {UserError} from '../../util/errors.js';
import {isJsonObject, type JsonObject, MAX_DEPTH, nestsDeeperThan} from '../../util/json.js';
import {decodeText, parseYaml, YamlError} from '../../util/yaml.js';
import {cutOff, isUnfilledTemplate, unfilledTemplate, unpack} from '../objects/unpack.js';
import {withItems} from './compactor.js';
import {checkShape, type Source, tooDeep} from './limits.js';

/** How one sort of file is read, and what helps if it cannot be. */
export interface Dialect {
  readonly parseYaml: (text: string) => unknown[];
  readonly nextStep: string;
  /** Completes a sentence about a file that cannot be parsed. */
  readonly ifBroken: string;
  /** Tells the documents that are no concern of the reader's, or throws. */
  readonly isPassedOver?: (document: JsonObject, file: string) => boolean;
  readonly unfilled: (file: string) => UserError;
}

const DUMP: Dialect = {
  parseYaml,
  nextStep: 'Save it again with kubectl get -o yaml or -o json, and check that kubectl finishes.',
  unfilled: unfilledTemplate,
  ifBroken: 'is cut off or is not YAML or JSON',
};

type NamedFile = Dialect & Omit<Source, 'bytes'>;

/** Within one JSON value a comma would stand here, so this only ever matches between two of them. */
const BETWEEN_JSON_VALUES = /(?<=[}\]])[ \t]*[\r\n]\s*(?=[{[])/;

/** The Kubernetes objects in a file, with Lists unpacked. `onSkip` hears of content that is none. */
export function objectsIn({name, bytes, items}: Source, onSkip: (notice: string) => void, dialect = DUMP): RawObject[] {
  const text = decodeText(bytes);
  try {
    return parseObjects(text, {name, items, ...dialect}, onSkip);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const failure = kubectlFailureIn(text);
    if (failure) {
      throw new UserError(
        `${name} holds an error from kubectl ("${failure}"), so the command that made it failed.`,
        'Read that error in the file, and save the dump again.',
      );
    }
    if (isUnfilledTemplate(text)) throw dialect.unfilled(name);
    const cleaned = withoutChatter(text);
    if (cleaned.length === text.length) throw error;
    return parseObjects(cleaned, {name, items, ...dialect}, onSkip);
  }
}

function parseObjects(text: string, file: NamedFile, onSkip: (notice: string) => void): RawObject[] {
  const {name, items} = file;
  const documents = (parseJson(text, name) ?? parseAsYaml(text, file))
    .filter((document) => document !== null && document !== undefined)
    .map((document) => (items ? withItems(document, items) : document));
  const isPlainList = (document: unknown): boolean =>
    Array.isArray(document) && document.length > 0 && !document.flat(Infinity).some(isJsonObject);
  if (documents.some(isPlainList)) onSkip(`Skipped a list in ${name} that holds plain values, not Kubernetes objects.`);
  const isPassedOver = (document: unknown): boolean =>
    isPlainList(document) || (isJsonObject(document) && file.isPassedOver?.(document, name) === true);
  return documents.filter((document) => !isPassedOver(document)).flatMap((document) => unpack(document, file));
}

/** JSON is YAML too, but its own parser is several times faster, and `jq` writes values one after another. */
function parseJson(text: string, name: string): unknown[] | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  if (nestsDeeperThan(text, MAX_DEPTH)) throw tooDeep(name);
  try {
    return text.split(BETWEEN_JSON_VALUES).map((value): unknown => JSON.parse(value));
  } catch {
    return undefined;
  }
}

function parseAsYaml(text: string, file: NamedFile): unknown[] {
  const {name} = file;
  if (/^\s*\{\s*"/.test(text) && !text.trimEnd().endsWith('}')) throw cutOff(file, 'its JSON does not end');
  try {
    const documents = file.parseYaml(text);
    checkShape(documents, name, text.length);
    return documents;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    if (error.problem === 'too-deep') throw tooDeep(name);
    const hint =
      error.problem === 'repeated-key' ? 'If it joins several dumps, put a line of --- between them.' : file.nextStep;
    throw new UserError(`${name} ${file.ifBroken}: ${error.message}.`, hint);
  }
}

/** What ends up in a dump that was copied from a terminal, or saved with 2>&1. kubectl indents everything of its own below the top level. */
const NOTICE = String.raw`Warning: |[IWE]\d{4} \d\d:\d\d:\d\d|Flag --|Unable to use a TTY|No resources found`;
const PROMPT = String.raw`(?:[^\s{"][^\n]{0,200}?)?[$#%>❯➜] +(?:[^\s]+ +){0,6}?(?:kubectl|oc|k)(?:\.exe)? |(?:kubectl|oc) |[^\s{"][^\n"]{0,200}[$%] *\r?$|[$%] *\r?$`;
const CHATTER = new RegExp(`^(?:${NOTICE}|${PROMPT}).*`, 'gm');
const FAILURE =
  /^(Error from server( \(\w+\))?|error: the server doesn't have a resource type|Unable to connect to the server|The connection to the server)/m;

/** Empties those lines, so that an error still gives the right line number. */
function withoutChatter(text: string): string {
  return text.replace(CHATTER, '');
}

/** The start of kubectl's own error, if the file holds one. The rest of the line could hold anything. */
function kubectlFailureIn(text: string): string | undefined {
  return FAILURE.exec(text)?.[0];
}
