import {dumpCommand} from '../../controllers/groups.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {UserError} from '../../util/errors.js';
import {isJsonObject} from '../../util/json.js';

/** Where objects come from, and what helps if they are broken. */
interface Supplier {
  readonly name: string;
  readonly nextStep: string;
}

/** The Kubernetes objects in a document, with Lists unpacked. */
export function unpack(document: unknown, file: Supplier): RawObject[] {
  if (Array.isArray(document)) return document.flatMap((item) => unpack(item, file));
  if (!isJsonObject(document)) {
    throw new UserError(`${file.name} holds plain text, not Kubernetes objects.`, file.nextStep);
  }
  const {apiVersion, kind, items} = document;
  if (typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || !items)) {
    // The API server's own lists of built-in kinds leave the kind off their items.
    const inherited = kind === 'List' ? {} : {apiVersion, kind: kind.slice(0, -'List'.length)};
    return ((items ?? []) as unknown[]).flatMap((item) =>
      unpack(isJsonObject(item) ? {...inherited, ...item} : item, file),
    );
  }
  // kubectl writes a List's kind after its items, so a file that was cut short lacks it.
  if ('items' in document && !('metadata' in document)) throw cutOff(file, 'its list does not end with "kind: List"');
  if (typeof apiVersion === 'string' && typeof kind === 'string') return [document as RawObject];
  if (apiVersion === undefined && kind === undefined && !('metadata' in document)) return [];
  throw cutOff(file, 'an object in it has no kind or no apiVersion');
}

export function cutOff({name, nextStep}: Supplier, evidence: string): UserError {
  return new UserError(`${name} seems to be cut off: ${evidence}.`, nextStep);
}

const PLACEHOLDER = /\$\{|\{\{|\[object Object\]/;

/** A dump can hold such text too, in a cloud-init script, but then it has the uids that a server gave it. */
export function isUnfilledTemplate(text: string): boolean {
  return PLACEHOLDER.test(text) && !/\buid"?:/.test(text);
}

export function unfilledTemplate(file: string): UserError {
  return new UserError(
    `${file} is a template whose variables, such as \${NAME} or {{ .name }}, have not been filled in. It is not a dump of a cluster.`,
    `The plugin needs the Machines that exist. Make a dump with: ${dumpCommand({namespace: undefined, connection: []})}`,
  );
}

export function unfilledManifest(file: string): UserError {
  return new UserError(
    `${file} is a template whose variables, such as \${NAME} or {{ .name }}, have not been filled in.`,
    'Render it first, and pass the result with -f -. For ${NAME} use flux build kustomization, envsubst or clusterctl generate, and for {{ }} use helm template.',
  );
}
