import {dumpCommand} from '../controllers/groups.js';
import {UserError} from '../util/errors.js';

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
