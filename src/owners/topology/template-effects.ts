/** Whether a change gives a group new templates. The engine is trusted only where its old rendering is what the cluster has. */

import {typesOfClasses} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {inVersion} from '../../model/decode/conversion.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {listedFields, printableName} from '../../model/field-names.js';
import {splitApiVersion} from '../../model/kinds.js';
import {describeEdited, type Effect, keyOf, notModelled, unknownEffect} from '../../model/manifest-change.js';
import type {Group} from '../../model/objects.js';
import {getCommand} from '../../model/suggestions.js';
import {differences, isWithin} from '../../util/differences.js';
import {isEqual, type JsonObject, textAt, valueAt, without} from '../../util/json.js';
import {MalformedObject} from '../../util/schema.js';
import type {GroupUnderChange} from '../count-effects.js';
import {type ClusterChange, editsIn, presentCopy, slotIn} from './cluster-change.js';
import type {Part, Recipe} from './cluster-class.js';
import {alterationsBetween, isKubeadms, reproduces} from './copies.js';
import {type Culprit, culpritsOf, type Rendered} from './culprits.js';
import {classOf} from './edits.js';
import type {Rendering, Slot} from './renderer.js';
import {entryKey, type TopologyState} from './state.js';
import type {Entry} from './inputs.js';

type Verdict = readonly Effect[] | {readonly doubt: string};

const PART_NAMES: Readonly<Record<Part, string>> = {
  own: 'the control plane',
  machine: 'the machine template',
  bootstrap: 'the bootstrap template',
};

export function inDoubt(change: ClusterChange, cause: string): Effect[] {
  return editsIn(change).map((edit) => unknownEffect(edit, cause, edit.differences));
}

export function templateEffects(change: ClusterChange, entry: Entry, subject: GroupUnderChange): readonly Effect[] {
  const blind = whyBlind(change, entry);
  if (blind !== undefined) return blind ? inDoubt(change, blind) : [];
  const parts = new Set(
    [change.before, change.after].flatMap(
      ({entries}) => entries.get(entryKey(entry))?.groupClass?.recipes.map(({part}) => part) ?? [],
    ),
  );
  return [...parts].flatMap((part) => {
    const verdict = verdictOn(change, entry, part, subject);
    return 'doubt' in verdict
      ? inDoubt(change, `The plugin cannot tell whether ${PART_NAMES[part]} changes: ${verdict.doubt}.`)
      : verdict;
  });
}

/** Undefined if the patches are known. Otherwise a sentence, or false if nothing changes that any patch could read. */
function whyBlind(change: ClusterChange, entry: Entry): string | false | undefined {
  const {before, after, ofClass, ofSources} = change;
  const unread = [before, after].find(({clusterClass}) => !clusterClass);
  if (unread) {
    const isChanged =
      ofClass !== undefined || ofSources.length > 0 || !isEqual(before.entries.get(entryKey(entry))?.data, entry.data);
    const name = classOf(unread.id, unread.cluster)?.name ?? '';
    return (
      isChanged &&
      `ClusterClass ${name} was not read, and its patches can put any variable, count or label into a template. ${remedy(change)}`
    );
  }
  const [external] = [before, after].flatMap(({clusterClass}) => clusterClass?.external ?? []);
  if (!external) return undefined;
  // The server gets every template of the Cluster at once.
  const request = (state: TopologyState): unknown => [
    state.clusterClass?.external,
    [...state.entries.values()].map(({data, groupClass}) => [
      data,
      groupClass?.recipes.map((recipe) => [recipe, state.sourceOf(recipe.source)?.spec]),
    ]),
  ];
  const isChanged = change.proposal.memo(change.after, () => !isEqual(request(before), request(after)));
  return (
    isChanged &&
    `A server computes the patch ${printableName(textAt(external, 'name') ?? '')}, which can change any template after any edit.`
  );
}

function remedy({proposal}: ClusterChange): string {
  if (proposal.isByManifests) return 'Pass the class and its templates with the manifests.';
  const {origin} = proposal.snapshot;
  if (origin.isLive) return 'Ask for the permission to get ClusterClasses and templates.';
  return `Add the output of "${getCommand(typesOfClasses(proposal.snapshot), {...origin, namespace: undefined})}" to the dump.`;
}

function verdictOn(change: ClusterChange, entry: Entry, part: Part, subject: GroupUnderChange): Verdict {
  const {renderer, proposal} = change;
  const [before, after] = [change.before, change.after].map((state) => slotIn(state, entry, part));
  if (!before || !after) return {doubt: 'only one of the two classes has such a template'};
  const [oldKey, newKey] = [before, after].map((slot) => renderer.keyOf(slot));
  const [old, next] = [renderer.render(before, oldKey), renderer.render(after, newKey)];
  const passing = change.between.flatMap((state) => slotIn(state, entry, part) ?? []);
  const edit = change.ofSources.find((one) => keyOf(one) === keyOf(after.recipe.source));
  const hidden = edit?.differences.find(({isHidden}) => isHidden);
  if (edit && hidden) return [notModelled(edit, [hidden])];
  // With the same inputs, any engine gives the same result.
  const isSettled =
    oldKey !== undefined && !isStalled(subject) && [after, ...passing].every((slot) => renderer.keyOf(slot) === oldKey);
  const unless = (doubt: string): Verdict => (isSettled ? [] : {doubt});
  if (entry.section === 'machinePools') return unless('what a MachinePool does with it is up to its provider');
  if (old.type !== 'rendered')
    return unless(
      old.type === 'unread' ? `${old.cause}. ${remedy(change).slice(0, -1)}` : `in the present class, ${old.cause}`,
    );
  const copy = proposal.isByManifests ? undefined : copyFor(subject, before.recipe);
  if (!copy && !proposal.isByManifests) return unless(`the present one was not read. ${remedy(change).slice(0, -1)}`);
  if (copy && !reproduces(ofPart(old, part), before.recipe, copy))
    return {
      doubt:
        'the present one is not what the plugin makes of the present class, so an earlier change may still be waiting',
    };
  if (isSettled) return [];
  if (next.type !== 'rendered') return {doubt: next.cause};

  const effectsOf = (slot: Slot, rendering: Rendering): Verdict => {
    const sides = [
      {slot: before, rendering: old},
      {slot, rendering},
    ] as const;
    if (rendering === old) return [];
    return part === 'own' ? controlPlaneVerdict(change, subject, ...sides) : copyVerdict(change, copy, ...sides);
  };
  const verdict = effectsOf(after, next);
  const outcomeIn = (slot: Slot): Verdict => {
    const outcome = renderer.render(slot);
    return outcome.type === 'rendered'
      ? effectsOf(slot, outcome)
      : outcome.type === 'unknown'
        ? {doubt: outcome.cause}
        : [];
  };
  const isQuiet = (one: Verdict): boolean => !('doubt' in one) && one.length === 0;
  const byOrder = {
    doubt: 'that depends on whether the class or the Cluster is applied first, so apply them in two steps',
  };
  if (isQuiet(verdict)) return passing.map(outcomeIn).every(isQuiet) ? [] : byOrder;
  const ifClusterIsFirst = change.between
    .filter(({stored}) => stored)
    .flatMap((state) => slotIn(state, entry, part) ?? []);
  if (ifClusterIsFirst.map(outcomeIn).some(isQuiet))
    return {
      doubt:
        'a new default reaches a Cluster only if that is applied after its class, and does not have the old one stored',
    };
  const mayBeFixed =
    edit &&
    !edit.isAccepted &&
    !isKubeadms(edit) &&
    edit.differences.some(({field}) => isWithin(field, 'spec.template.spec'));
  return mayBeFixed
    ? {doubt: `most providers refuse an edit of ${describeEdited(edit)} under the same name, and no server was asked`}
    : verdict;
}

export function isStalled({proposal, group}: GroupUnderChange): boolean {
  return proposal.snapshot.clusterOf(group)?.topology?.report?.reason === 'ReconcileFailed';
}

/** A control plane is given in the form of its template. */
function copyFor({proposal, group}: GroupUnderChange, recipe: Recipe): RawObject | undefined {
  const raw = presentCopy(proposal, group, recipe);
  return raw && recipe.part === 'own' ? {...raw, spec: {template: {spec: patchableOf(raw.spec)}}} : raw;
}

function ofPart(rendering: Rendering, part: Part): Rendering {
  return part === 'own'
    ? {...rendering, template: {...rendering.template, spec: {template: {spec: patchableOf(bodyOf(rendering))}}}}
    : rendering;
}

const bodyOf = ({template}: Rendering): unknown => valueAt(template, 'spec', 'template', 'spec');

/** The topology sets the rest of a control plane itself, whatever a patch says. */
function patchableOf(spec: unknown): JsonObject {
  const rollout = without(valueAt(spec, 'rollout'), 'after');
  return {
    ...without(spec, 'version', 'replicas', 'rolloutAfter', 'machineTemplate', 'rollout'),
    ...(Object.keys(rollout).length > 0 ? {rollout} : {}),
  };
}

function summaryOf({subject, paths}: Culprit, part: Part): string {
  const fields = paths.map((path) => ({field: path.join('.').replace(/^spec\.template\.(spec\.)?/, '')}));
  return `${subject} changes ${listedFields(fields)} of ${PART_NAMES[part]}`;
}

function copyVerdict(change: ClusterChange, copy: JsonObject | undefined, before: Rendered, after: Rendered): Verdict {
  const {part} = after.slot.recipe;
  const alterations = alterationsBetween(before.rendering.template, after.rendering.template, copy);
  const sure = alterations.filter(({isSure}) => isSure);
  const culprits = culpritsOf(
    change,
    before,
    after,
    (sure.length > 0 ? sure : alterations).map(({path}) => path),
  );
  if (sure.length > 0)
    return culprits.map((one) => ({
      edit: one.edit,
      type: 'rollout',
      difference: one.difference,
      summary: summaryOf(one, part),
    }));
  const [first] = culprits;
  return first ? {doubt: `${summaryOf(first, part)}, in a way that defaults may undo`} : [];
}

/** Its rendering is applied to the control plane itself, whose own module says what that does. */
function controlPlaneVerdict(
  change: ClusterChange,
  {group, proposal, release}: GroupUnderChange,
  before: Rendered,
  after: Rendered,
): Verdict {
  const {apiVersion, kind} = after.rendering.template;
  const converted = {...before.rendering, template: inVersion(before.rendering.template, apiVersion)};
  const [was = {}, will = {}] = [converted, after.rendering].map((one) => patchableOf(bodyOf(one)));
  const alterations = alterationsBetween(
    ofPart(before.rendering, 'own').template,
    ofPart(after.rendering, 'own').template,
    undefined,
  );
  const culprits = culpritsOf(
    change,
    before,
    after,
    alterations.map(({path}) => path),
  );
  const [first] = culprits;
  if (!first) return [];
  const unknown = {doubt: `${summaryOf(first, 'own')}, and what follows from that is not known`};
  const {decoders, edits} = controllerOf(group);
  const decoder = decoders.find(({type}) => type === group.type);
  if (!decoder || kind !== `${group.type.kind}Template` || !alterations.some(({isSure}) => isSure)) return unknown;
  const {namespace, name, version, uid} = group;
  const [from = {}, to = {}]: JsonObject[] = [was, will].map((spec) => ({
    metadata: {namespace, name, uid},
    spec: {...spec, version},
  }));
  const decoded = (raw: JsonObject): Group => ({
    ...(decoder.decode(raw, splitApiVersion(apiVersion).version) as Group),
    clusterName: group.clusterName,
  });
  const edit = {...first.edit, differences: differences(from, to, () => false)};
  try {
    const effects = edits.effects({edit, before: decoded(from), after: decoded(to), proposal, release});
    return effects.flatMap((effect): Effect[] => {
      if (effect.type === 'unknown')
        return inDoubt(change, `The plugin cannot tell which members stay: ${summaryOf(first, 'own')}.`).map((one) => ({
          ...one,
          spares: effect.spares,
        }));
      if (effect.type !== 'rollout') return [];
      return culprits.map((one) => ({
        ...effect,
        edit: one.edit,
        difference: one.difference,
        summary: summaryOf(one, 'own'),
      }));
    });
  } catch (error) {
    if (error instanceof MalformedObject) return unknown;
    throw error;
  }
}
