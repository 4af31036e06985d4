import {CONTROL_PLANE_GROUP, EXPERIMENTAL_GROUP, GROUP_KINDS, KINDS, type GroupKind} from '../../model/kinds.js';
import type {Target} from '../../model/target.js';
import {UsageError} from '../../util/errors.js';

const HOW_TO_NAME =
  'Name one group as md/NAME, ms/NAME, kcp/NAME or mp/NAME, or one Machine as machine/NAME or node/NAME.';

/** Takes `KIND/NAME`, `KIND NAME` or `NAME`. */
export function parseTarget(words: readonly string[]): Target | undefined {
  if (words.length === 0) return undefined;
  const parts = words.flatMap((word) => word.split('/'));
  const [first = '', second] = parts;
  if (parts.length > 2 || parts.includes('')) {
    throw new UsageError(`"${words.join(' ')}" is not one target.`, HOW_TO_NAME);
  }
  if (second === undefined) return {kind: undefined, name: first};

  const kind = kindSpelled(first);
  if (kind) return {kind, name: second};
  const {resource, group} = splitResource(first);
  if (/controlplanes?$/.test(resource) && (group === '' || group === CONTROL_PLANE_GROUP)) {
    return {kind: 'OtherControlPlane', spelling: resource.replace(/s$/, ''), name: second};
  }
  throw new UsageError(`"${first}" is not a kind of Cluster API group or Machine.`, HOW_TO_NAME);
}

/** Accepts what kubectl does: short, singular or plural, in any case, with or without API version and group. */
export function kindSpelled(spelling: string): GroupKind | 'Machine' | 'Node' | undefined {
  const {resource, group} = splitResource(spelling);
  if (['no', 'node', 'nodes'].includes(resource) && group === '') return 'Node';
  return [...GROUP_KINDS, 'Machine' as const].find((kind) => {
    const info = KINDS[kind];
    const isSameGroup =
      `${info.group}.`.startsWith(`${group}.`) || (kind === 'MachinePool' && group === EXPERIMENTAL_GROUP);
    return [info.short, info.plural, kind.toLowerCase()].includes(resource) && (group === '' || isSameGroup);
  });
}

function splitResource(spelling: string): {resource: string; group: string} {
  const [resource = '', ...rest] = spelling.toLowerCase().split('.');
  const hasVersion = /^v\d+((alpha|beta)\d+)?$/.test(rest[0] ?? '');
  return {resource, group: rest.slice(hasVersion ? 1 : 0).join('.')};
}
