import {opaqueTypeSpelled} from '../../controllers/groups.js';
import {groupTypes, machineTypes} from '../../controllers/registry.js';
import {HOST_TYPES} from '../../model/hosts.js';
import {NODE, type ObjectType} from '../../model/kinds.js';
import {targetOf, type Target} from '../../model/target.js';
import {ownerTypes} from '../../owners/names.js';
import {UsageError} from '../../util/errors.js';
import {listed} from '../../util/words.js';

function howToName(): string {
  const forms = [...new Set(groupTypes().flatMap(({short}) => (short ? [`${short}/NAME`] : [])))];
  return `Name one group as ${listed(forms, 'or')}, or one Machine as machine/NAME or node/NAME.`;
}

/** Takes `KIND/NAME`, `KIND NAME` or `NAME`. */
export function parseTarget(words: readonly string[]): Target | undefined {
  if (words.length === 0) return undefined;
  // A provider ID, or an instance of an Azure scale set.
  if (words.length === 1 && /:\/\/|\/virtualMachines\//i.test(words.join()))
    return {type: undefined, name: words.join()};
  const parts = words.flatMap((word) => word.split('/'));
  const [first = '', second] = parts;
  if (parts.length > 2 || parts.includes(''))
    throw new UsageError(`"${words.join(' ')}" is not one target.`, howToName());
  if (second === undefined) return {type: undefined, name: first};

  const known = typesSpelled(first);
  const types = known.length > 0 ? known : [opaqueTypeSpelled(splitResource(first)) ?? []].flat();
  if (types.length > 0) return targetOf(types, second);
  throw new UsageError(`"${first}" is not a kind of Cluster API group or Machine.`, howToName());
}

/** Accepts what kubectl does: short, singular or plural, in any case, with or without API version and group. */
export function typesSpelled(spelling: string): ObjectType[] {
  const {resource, apiGroup} = splitResource(spelling);
  return [NODE, ...groupTypes(), ...machineTypes(), ...ownerTypes(), ...HOST_TYPES].filter((type) => {
    const isInGroup =
      apiGroup === '' || `${type.apiGroup}.`.startsWith(`${apiGroup}.`) || apiGroup === type.formerApiGroup;
    return isInGroup && [type.short, type.plural, type.kind.toLowerCase()].includes(resource);
  });
}

function splitResource(spelling: string): {resource: string; apiGroup: string} {
  const [resource = '', ...rest] = spelling.toLowerCase().split('.');
  const hasVersion = /^v\d+((alpha|beta)\d+)?$/.test(rest[0] ?? '');
  return {resource, apiGroup: rest.slice(hasVersion ? 1 : 0).join('.')};
}
