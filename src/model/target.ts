import {NODE, type ObjectType} from './kinds.js';
import {MACHINE} from './objects.js';

/** What the user asked about: a group, a Machine or a Node. Without a type, any group of that name will do. */
export interface Target {
  readonly type: ObjectType | undefined;
  readonly name: string;
}

export function isMachineTarget({type}: Target): boolean {
  return type === MACHINE || type === NODE;
}
