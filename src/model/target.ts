import {HOST_TYPES} from './hosts.js';
import {NODE, type ObjectType} from './kinds.js';
import {MACHINE} from './objects.js';

/** What the user asked about: a group, a Machine, its Node or its host. Without a type, anything of that name will do. */
export interface Target {
  readonly type: ObjectType | undefined;
  /** The kinds of other APIs that go by the same word. */
  readonly namesakes?: readonly ObjectType[];
  readonly name: string;
}

export function typesOf({type, namesakes = []}: Target): ObjectType[] {
  return type ? [type, ...namesakes] : [];
}

export function targetOf([type, ...namesakes]: readonly ObjectType[], name: string): Target {
  return {type, name, ...(namesakes.length > 0 ? {namesakes} : {})};
}

export function isMachineTarget({type}: Target): boolean {
  return type !== undefined && (type.kind === MACHINE.kind || type === NODE || HOST_TYPES.includes(type));
}
