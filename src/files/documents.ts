import type {RawObject} from '../decode/decoder.js';
import {isUnfilledTemplate, unfilledTemplate} from '../snapshot/templates.js';
import {UserError} from '../util/errors.js';
import {isJsonObject, MAX_DEPTH, nestsDeeperThan} from '../util/json.js';
import {decodeText, parseYaml, YamlError} from '../util/yaml.js';
import {kubectlFailureIn, withoutChatter} from './chatter.js';
import {checkShape, tooDeep} from './limits.js';
import type {Source} from './packed.js';

const DUMP_AGAIN = 'Save it again with kubectl get -o yaml or -o json, and check that kubectl finishes.';

/** Within one JSON value a comma would stand here, so this only ever matches between two of them. */
const BETWEEN_JSON_VALUES = /(?<=[}\]])[ \t]*[\r\n]\s*(?=[{[])/;

/** The Kubernetes objects in a file, with Lists unpacked. `onSkip` hears of content that is none. */
export function objectsIn({name, bytes}: Source, onSkip: (notice: string) => void): RawObject[] {
  const text = decodeText(bytes);
  try {
    return parseObjects(text, name, onSkip);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const failure = kubectlFailureIn(text);
    if (failure) {
      throw new UserError(
        `${name} holds an error from kubectl ("${failure}"), so the command that made it failed.`,
        'Read that error in the file, and save the dump again.',
      );
    }
    if (isUnfilledTemplate(text)) throw unfilledTemplate(name);
    const cleaned = withoutChatter(text);
    if (cleaned.length === text.length) throw error;
    return parseObjects(cleaned, name, onSkip);
  }
}

function parseObjects(text: string, name: string, onSkip: (notice: string) => void): RawObject[] {
  const documents = (parseJson(text, name) ?? parseAsYaml(text, name)).filter(
    (document) => document !== null && document !== undefined,
  );
  const isPlainList = (document: unknown): boolean =>
    Array.isArray(document) && document.length > 0 && !document.flat(Infinity).some(isJsonObject);
  if (documents.some(isPlainList)) onSkip(`Skipped a list in ${name} that holds plain values, not Kubernetes objects.`);
  return documents.filter((document) => !isPlainList(document)).flatMap((document) => unpack(document, name));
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

function parseAsYaml(text: string, name: string): unknown[] {
  if (/^\s*\{\s*"/.test(text) && !text.trimEnd().endsWith('}')) throw cutOff(name, 'its JSON does not end');
  try {
    const documents = parseYaml(text);
    checkShape(documents, name, text.length);
    return documents;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    if (error.problem === 'too-deep') throw tooDeep(name);
    const hint =
      error.problem === 'repeated-key' ? 'If it joins several dumps, put a line of --- between them.' : DUMP_AGAIN;
    throw new UserError(`${name} is cut off or is not YAML or JSON: ${error.message}.`, hint);
  }
}

function unpack(document: unknown, name: string): RawObject[] {
  if (Array.isArray(document)) return document.flatMap((item) => unpack(item, name));
  if (!isJsonObject(document)) {
    throw new UserError(`${name} holds plain text, not Kubernetes objects.`, DUMP_AGAIN);
  }
  const {apiVersion, kind, items} = document;
  if (typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || !items)) {
    // The API server's own lists of built-in kinds leave the kind off their items.
    const inherited = kind === 'List' ? {} : {apiVersion, kind: kind.slice(0, -'List'.length)};
    return ((items ?? []) as unknown[]).flatMap((item) =>
      unpack(isJsonObject(item) ? {...inherited, ...item} : item, name),
    );
  }
  // kubectl writes a List's kind after its items, so a file that was cut short lacks it.
  if ('items' in document && !('metadata' in document)) throw cutOff(name, 'its list does not end with "kind: List"');
  if (typeof apiVersion === 'string' && typeof kind === 'string') return [document as RawObject];
  if (apiVersion === undefined && kind === undefined && !('metadata' in document)) return [];
  throw cutOff(name, 'an object in it has no kind or no apiVersion');
}

function cutOff(name: string, evidence: string): UserError {
  return new UserError(`${name} seems to be cut off: ${evidence}.`, DUMP_AGAIN);
}
