/** Gathers one Cluster, its class and that class's templates, as they are and as a change would leave them. */

import {clusterKeyOf, isOpaque, topLevelGroups} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import type {RawObject} from '../../model/decode/decoder.js';
import {LABEL} from '../../model/keys.js';
import {CLUSTER_CLASS, isTemplateKind, splitApiVersion} from '../../model/kinds.js';
import {type Edit, keyOf, type ObjectId, objectIdOf, type Proposal} from '../../model/manifest-change.js';
import {CLUSTER, type Group, hasLabel} from '../../model/objects.js';
import {Snapshot} from '../../model/snapshot.js';
import {groupBy, remember, uniqueBy} from '../../util/collections.js';
import type {Difference} from '../../util/differences.js';
import {isEqual, type JsonObject, textAt} from '../../util/json.js';
import {
  type ClusterClass,
  inNewestVersion,
  type Part,
  readClass,
  type Recipe,
  type SourceRef,
  sourcesOf,
} from './cluster-class.js';
import {classOf} from './edits.js';
import {copyOf} from './inputs.js';
import {Renderer, type Slot} from './renderer.js';
import {coreReleasesFor, TOPOLOGY_RULES} from './rules.js';
import {entryKey, placeOf, stateOf, type TopologyState} from './state.js';
import type {Entry} from './inputs.js';

type Side = 'before' | 'after';

export interface ClusterChange {
  readonly proposal: Proposal;
  readonly renderer: Renderer;
  readonly before: TopologyState;
  readonly after: TopologyState;
  /** What the controller can meet between the writes of one apply, or be left with if they come in another order. */
  readonly between: readonly TopologyState[];
  /** The edits that alter anything. */
  readonly ofCluster: Edit | undefined;
  readonly ofClass: Edit | undefined;
  readonly ofSources: readonly Edit[];
}

/** A class as it is and as it would be, with the edits of its templates. It is read once for all its Clusters. */
interface ClassChange extends Record<Side, ClusterClass | undefined> {
  readonly edit: Edit | undefined;
  readonly ofSources: readonly Edit[];
  /** All that it depends on. */
  readonly objects: readonly ObjectId[];
  readonly sources: Record<Side, (reference: SourceRef) => JsonObject | undefined>;
}

export function alters(edit: Edit | undefined): edit is Edit {
  if (!edit || (isEqual(edit.manifest, edit.previous) && edit.manifest && edit.differences.length === 0)) return false;
  return edit.after ? !edit.before || edit.differences.length > 0 : !edit.keeping?.isSure;
}

function classChangeOf(proposal: Proposal, id: ObjectId): ClassChange {
  return remember(
    proposal.memo(classChangeOf, () => new Map<string, ClassChange>()),
    keyOf(id),
    () => {
      const statesOf = (one: ObjectId, version?: string): Pick<Edit, Side> => {
        const states = proposal.statesOf(one, one.namespace, one.name, version);
        const edit = proposal.editOf(one, one.namespace, one.name);
        return edit && !edit.after
          ? {before: states.before, after: edit.keeping?.isSure ? states.before : undefined}
          : states;
      };
      const raws = statesOf(id);
      const before = raws.before && readClass(id, raws.before);
      const after = raws.after === raws.before ? before : raws.after && readClass(id, raws.after);
      const references = uniqueBy([...sourcesOf(after), ...sourcesOf(before)], keyOf);
      const states = new Map(
        references.map((one) => [keyOf(one), statesOf(one, splitApiVersion(one.apiVersion).version)]),
      );
      // Without the class there is no telling which templates it uses, so any that changes may be one.
      const strays =
        (before ?? after)
          ? []
          : proposal
              .editsWhere(isTemplateKind)
              .filter((edit) => edit.namespace === id.namespace && (edit.before ?? edit.isUnseen));
      const used = after ? uniqueBy(sourcesOf(after), keyOf) : strays;
      const edit = proposal.editOf(id, id.namespace, id.name);
      return {
        before,
        after,
        edit: alters(edit) ? edit : undefined,
        ofSources: used.map((one) => proposal.editOf(one, one.namespace, one.name)).filter(alters),
        objects: [id, ...references, ...strays],
        sources: {before: (one) => states.get(keyOf(one))?.before, after: (one) => states.get(keyOf(one))?.after},
      };
    },
  );
}

export function isOfTopology(snapshot: Snapshot, group: Group): boolean {
  // A control plane that is not modelled is known only from its Cluster, without its labels.
  return hasLabel(group, LABEL.topologyOwned) || (isOpaque(group) && snapshot.clusterOf(group)?.topology !== undefined);
}

function groupsBeside(snapshot: Snapshot, group: Group): Map<string, Group> {
  const byCluster = snapshot.memo(groupsBeside, () =>
    groupBy(
      topLevelGroups(snapshot).filter((one) => isOfTopology(snapshot, one)),
      clusterKeyOf,
    ),
  );
  const placed = (byCluster.get(clusterKeyOf(group)) ?? []).flatMap((one) => {
    const place = placeOf(one);
    return place ? [[entryKey(place), one] as const] : [];
  });
  return new Map(placed);
}

/** False for an edit that only leaves out values which the class puts back. */
function outlastsDefaults({differences}: Edit, before: TopologyState, after: TopologyState): boolean {
  const valuesOf = ({variables, entries}: TopologyState): unknown => [
    variables,
    ...[...entries.values()].map(({overrides}) => overrides),
  ];
  const isOfVariables = ({field}: Difference): boolean =>
    /^spec\.topology\.(variables|(controlPlane|workers\.\w+\[[^\]]+\])\.variables)\b/.test(field);
  return differences.length === 0 || !differences.every(isOfVariables) || !isEqual(valuesOf(before), valuesOf(after));
}

/** Undefined unless the change alters one of them. There is one for each set of rules that may be in force. */
export function clusterChangesFor(proposal: Proposal, group: Group): readonly ClusterChange[] | undefined {
  const id = objectIdOf(CLUSTER, {namespace: group.namespace, name: group.clusterName});
  const edit = proposal.editOf(id, id.namespace, id.name);
  const place = proposal.snapshot.clusterOf(group)?.topology?.clusterClass;
  const oldId = place ? objectIdOf(CLUSTER_CLASS, place) : classOf(id, edit?.before);
  const [from, to] = [oldId, classOf(id, edit?.after) ?? oldId].map((one) => one && classChangeOf(proposal, one));
  // Whatever is asked for is on this group's path.
  for (const one of new Set([...(from?.objects ?? []), ...(to?.objects ?? [])]))
    proposal.editOf(one, one.namespace, one.name);
  const ofCluster = alters(edit) ? edit : undefined;

  if (!ofCluster && !to?.edit && !to?.ofSources.length) return undefined;
  if (proposal.isGathering) {
    proposal.statesOf(id, id.namespace, id.name);
    const recipes =
      from?.before?.groups.filter(({section}) => section === placeOf(group)?.section).flatMap((one) => one.recipes) ??
      [];
    for (const recipe of uniqueBy(recipes, ({part}) => part)) presentCopy(proposal, group, recipe);
    return undefined;
  }
  return remember(
    proposal.memo(clusterChangesFor, () => new Map<string, ClusterChange[]>()),
    keyOf(id),
    () => {
      const raws = proposal.statesOf(id, id.namespace, id.name);
      const [before, after] = [raws.before, raws.after].map((raw) => raw && inNewestVersion(raw));
      if (!before || !after) return [];
      const groups = groupsBeside(proposal.snapshot, group);
      const [oldVersion, newVersion] = [before, after].map((cluster) => textAt(cluster, 'spec', 'topology', 'version'));
      const renderer = proposal.snapshot.memo(Renderer, () => new Renderer());
      return TOPOLOGY_RULES.rulesDuring(coreReleasesFor(proposal.snapshot, group)).map((rules) => {
        const state = (
          cluster: JsonObject,
          ofClass: ClassChange | undefined,
          side: Side,
          stored?: JsonObject,
        ): TopologyState =>
          stateOf({
            id,
            cluster,
            groups,
            rules,
            stored,
            clusterClass: ofClass?.[side],
            sourceOf: (reference) => ofClass?.sources[side](reference),
            upgradeTo: cluster === after && newVersion !== oldVersion ? newVersion : undefined,
          });
        const between = (): TopologyState[] => {
          const hasClassChanged = [from, to].some((one) => one?.edit ?? one?.ofSources.length);
          if (!edit || !hasClassChanged) return [];
          const clusterOnly = to?.before && state(after, to, 'before');
          const mayComeFirst = clusterOnly && to.edit && !proposal.comesFirst(to.edit, id);
          return [
            state(before, from, 'after'),
            ...(clusterOnly ? [clusterOnly] : []),
            ...(mayComeFirst ? [state(after, to, 'after', clusterOnly.variables)] : []),
          ];
        };
        const states = {before: state(before, from, 'before'), after: state(after, to, 'after'), between: between()};
        return {
          proposal,
          renderer,
          ...states,
          ofCluster: ofCluster && outlastsDefaults(ofCluster, states.before, states.after) ? ofCluster : undefined,
          ofClass: to?.edit,
          ofSources: to?.ofSources ?? [],
        };
      });
    },
  );
}

/** What the controller has made from a recipe for this group. A pool's is never read, as it can hold a token. */
export function presentCopy(proposal: Proposal, group: Group, {part, source}: Recipe): RawObject | undefined {
  const reference = part === 'own' ? objectIdOf(group.type, group) : copyOf(group, part);
  if (!reference || controllerOf(group).edits.followsTemplates) return undefined;
  return proposal.statesOf(reference, group.namespace, reference.name, splitApiVersion(source.apiVersion).version)
    .before as RawObject | undefined;
}

export function editsIn({ofCluster, ofClass, ofSources}: ClusterChange): Edit[] {
  return [ofClass, ...ofSources, ofCluster].filter((edit) => edit !== undefined);
}

export function slotOf(state: TopologyState, entry: Entry, recipe: Recipe): Slot {
  return {recipe, source: state.sourceOf(recipe.source), data: entry.data, rules: state.rules};
}

/** The same template of the same entry, in another state. */
export function slotIn(state: TopologyState, entry: Pick<Entry, 'section' | 'name'>, part: Part): Slot | undefined {
  const there = state.entries.get(entryKey(entry));
  const recipe = there?.groupClass?.recipes.find((one) => one.part === part);
  return there && recipe && slotOf(state, there, recipe);
}
