import {opaqueTypeSpelled} from '../../controllers/groups.js';
import {groupTypes, machineTypes} from '../../controllers/registry.js';
import {HOST_TYPES} from '../../model/hosts.js';
import {NODE, type ObjectType} from '../../model/kinds.js';
import {isMachineTarget, type MachineSelection, type MachineWord, type Target, targetOf} from '../../model/targets.js';
import {ownerTypes} from '../../owners/registry.js';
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

const HOW_TO_NAME = 'Give Machine names, node/NAME, host names, instance IDs or addresses, or select Machines with -l.';

export function parseSelection(typed: readonly string[], selector?: string): MachineSelection {
  // An unset shell variable must not select every Machine.
  if (selector?.trim() === '') throw new UsageError('The selector is empty.', 'Give one such as -l pool=batch.');
  if (typed.length === 0 && selector === undefined) throw new UsageError('No Machine is named.', HOW_TO_NAME);
  const [first = '', ...rest] = typed;
  const isKindFirst = rest.length > 0 && !first.includes('/') && typesSpelled(first).length > 0;
  return {words: (isKindFirst ? rest.map((name) => `${first}/${name}`) : typed).map(parseWord), selector};
}

function parseWord(typed: string): MachineWord {
  const slash = typed.indexOf('/');
  // Provider IDs have slashes too.
  const types = slash > 0 ? typesSpelled(typed.slice(0, slash)) : [];
  const target = targetOf(types, types.length > 0 ? typed.slice(slash + 1) : typed);
  if (target.name === '') throw new UsageError(`"${typed}" names no Machine.`, HOW_TO_NAME);
  if (types.length === 0 || isMachineTarget(target)) return {typed, ...target};
  throw new UsageError(
    `${typed} is a group, not a Machine.`,
    `${HOW_TO_NAME} remove takes a group together with --replicas or --marked.`,
  );
}
