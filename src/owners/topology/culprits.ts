/** Which variable, patch or template is behind each difference between two renderings. */

import {printableName} from '../../model/field-names.js';
import {describeEdited, type Edit, keyOf} from '../../model/manifest-change.js';
import {groupBy} from '../../util/collections.js';
import type {Difference} from '../../util/differences.js';
import {isEqual} from '../../util/json.js';
import {listed} from '../../util/words.js';
import {type ClusterChange, editsIn} from './cluster-change.js';
import {touchesPath} from './copies.js';
import {type Rendering, type Slot, valueRead} from './renderer.js';

export interface Rendered {
  readonly slot: Slot;
  readonly rendering: Rendering;
}

export interface Culprit {
  readonly edit: Edit;
  readonly difference: Difference;
  /** Such as "variable size, through patch disks,". It holds no value. */
  readonly subject: string;
  readonly paths: readonly (readonly string[])[];
}

type Blame = Omit<Culprit, 'paths'>;

export function culpritsOf(
  change: ClusterChange,
  before: Rendered,
  after: Rendered,
  paths: readonly (readonly string[])[],
): Culprit[] {
  const [oldWrites, newWrites] = [before, after].map(({rendering}) => groupBy(rendering.writes, ({patch}) => patch));
  const names = new Set([...(oldWrites?.keys() ?? []), ...(newWrites?.keys() ?? [])]);
  const ofPatches = [...names].flatMap((name) => {
    const [was = [], will = []] = [oldWrites?.get(name), newWrites?.get(name)];
    const differing = [
      ...was.filter((one, index) => !isEqual(one, will[index])),
      ...will.filter((one, index) => !isEqual(one, was[index])),
    ];
    const own = paths.filter((path) => differing.some((write) => touchesPath(write.path, path)));
    const blame = own.length > 0 ? blameOfPatch(change, name, before.slot, after.slot) : undefined;
    return blame ? {...blame, paths: own} : [];
  });
  const explained = new Set(ofPatches.flatMap((one) => one.paths));
  const rest = paths.filter((path) => !explained.has(path));
  const blame = rest.length > 0 ? blameOfSource(change, before.slot, after.slot) : undefined;
  return [...ofPatches, ...(blame ? [{...blame, paths: rest}] : [])];
}

/** The first of these edits that has a difference in one of these fields, or else any. */
function blamed(
  change: ClusterChange,
  subject: string,
  ...places: readonly (readonly [Edit | undefined, string])[]
): Blame | undefined {
  const fallbacks = editsIn(change).map((edit) => [edit, ''] as const);
  for (const [edit, part] of [...places, [change.ofCluster, '.class'] as const, ...fallbacks]) {
    const difference = edit?.differences.find(({field}) => field.includes(part));
    if (edit && difference) return {edit, difference, subject};
  }
  const [edit] = editsIn(change);
  return edit && {edit, difference: {field: 'spec', from: undefined, to: undefined}, subject};
}

function blameOfPatch(change: ClusterChange, name: string, before: Slot, after: Slot): Blame | undefined {
  const {ofClass, ofCluster, renderer} = change;
  const [was, will] = [before, after].map(({recipe}) => recipe.patches.find((one) => one.name === name));
  const patch = `patch ${printableName(name)}`;
  if (!will || !isEqual(was, will)) return blamed(change, patch, [ofClass, `.patches[${name}]`]);
  const inputs = (renderer.inputsOf(will) ?? [[]]).flatMap((path) =>
    path.length > 0 ? [path] : Object.keys({...before.data, ...after.data}).map((key) => [key]),
  );
  const changed = inputs.filter((path) => !isEqual(valueRead(before.data, path), valueRead(after.data, path)));
  // The keys of labels and of values are not printed.
  const variables = [
    ...new Set(
      changed.map(([first = '', ...rest]) => (first === 'builtin' ? [first, ...rest.slice(0, 2)].join('.') : first)),
    ),
  ];
  const [first = ''] = variables;
  const subject = `variable ${listed(variables.map(printableName))} (${patch})`;
  const field = first.startsWith('builtin') ? `.${first.split('.').at(-1) ?? ''}` : `[${first}]`;
  return blamed(change, subject, [ofCluster, field], [ofClass, field]);
}

function blameOfSource(change: ClusterChange, before: Slot, after: Slot): Blame | undefined {
  const {source} = after.recipe;
  if (isEqual(before.source?.spec, after.source?.spec))
    return blamed(change, 'the order of the patches', [change.ofClass, '.patches']);
  const edit = change.ofSources.find((one) => keyOf(one) === keyOf(source));
  return blamed(
    change,
    describeEdited(source),
    [edit, 'spec'],
    [change.ofClass, after.recipe.part === 'own' ? 'templateRef' : '.workers'],
  );
}
