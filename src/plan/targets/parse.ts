import {opaqueTypeSpelled} from '../../controllers/groups.js';
import {groupTypes} from '../../controllers/registry.js';
import {NODE, type ObjectType} from '../../model/kinds.js';
import {MACHINE} from '../../model/objects.js';
import type {Target} from '../../model/target.js';
import {UsageError} from '../../util/errors.js';
import {listed} from '../../util/words.js';

function howToName(): string {
  const forms = groupTypes().flatMap(({short}) => (short ? [`${short}/NAME`] : []));
  return `Name one group as ${listed(forms, 'or')}, or one Machine as machine/NAME or node/NAME.`;
}

/** Takes `KIND/NAME`, `KIND NAME` or `NAME`. */
export function parseTarget(words: readonly string[]): Target | undefined {
  if (words.length === 0) return undefined;
  const parts = words.flatMap((word) => word.split('/'));
  const [first = '', second] = parts;
  if (parts.length > 2 || parts.includes(''))
    throw new UsageError(`"${words.join(' ')}" is not one target.`, howToName());
  if (second === undefined) return {type: undefined, name: first};

  const type = typeSpelled(first) ?? opaqueTypeSpelled(splitResource(first));
  if (type) return {type, name: second};
  throw new UsageError(`"${first}" is not a kind of Cluster API group or Machine.`, howToName());
}

/** Accepts what kubectl does: short, singular or plural, in any case, with or without API version and group. */
export function typeSpelled(spelling: string): ObjectType | undefined {
  const {resource, apiGroup} = splitResource(spelling);
  return [NODE, ...groupTypes(), MACHINE].find((type) => {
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
