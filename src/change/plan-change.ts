/** From the edits of a change to a Plan for each group that it touches. */

import {gravestFirst} from '../advice/finding.js';
import {allGroups, groupOf, topLevelGroups} from '../controllers/groups.js';
import type {RawObject} from '../decode/decoder.js';
import type {Edit} from '../model/edits.js';
import type {Finding} from '../model/findings.js';
import {Inventory} from '../model/inventory.js';
import {CLUSTER, inCapiCluster, isA, isMachine, type ApiObject, type Cluster} from '../model/objects.js';
import {checkClusterExists, unlistedGroups} from '../plan/explain.js';
import {API_VERSION} from '../plan/types.js';
import {createDecoder} from '../snapshot/decoder.js';
import {groupBy} from '../util/collections.js';
import type {ParsedVersion} from '../util/version.js';
import {decodeEdited, outdatedBy, touch, type Touched} from './effects.js';
import {looseEnds} from './loose-ends.js';
import {EditIndex} from './proposal.js';
import {keyOf, type Submission} from './submissions.js';
import type {ChangeList} from './types.js';
import {planTouched} from './verdict.js';

export interface ChangeRequest {
  readonly edits: readonly Edit[];
  /** The objects of `kindsToLookUp`. */
  readonly lookUps: readonly RawObject[];
  readonly method: ChangeList['diff']['method'];
  /** About how the edits were worked out. */
  readonly findings: readonly Finding[];
  readonly capiVersion?: ParsedVersion | undefined;
  readonly capiCluster?: string | undefined;
}

/** Of objects that need have nothing to do with Machines, such as a HelmRelease, those that some group depends on. */
export function dependedOn(inventory: Inventory, others: readonly Submission[]): Submission[] {
  if (others.length === 0) return [];
  const [probe, decoder] = [new EditIndex(inventory, [], []), createDecoder()];
  for (const group of topLevelGroups(inventory)) touch(group, probe, decoder, undefined);
  return others.filter((one) => probe.asked.has(keyOf(one, one.namespace, one.name)));
}

export function planChange(inventory: Inventory, request: ChangeRequest): ChangeList {
  const {edits, capiVersion, capiCluster} = request;
  checkClusterExists(inventory, capiCluster);
  const [proposal, decoder] = [new EditIndex(inventory, edits, request.lookUps), createDecoder()];
  const decoded = new Map(
    edits
      .filter((edit) => decoder.typeOf(edit) && edit.differences.length > 0)
      .map((edit) => [edit, decodeEdited(decoder, edit)]),
  );
  const marked = [...decoded.values()].filter((object) => object !== undefined && isMachine(object));
  const touched = allGroups(inventory)
    .map((group) => touch(group, proposal, decoder, capiVersion))
    .map((one) => withMachineEdits(one, inventory, decoded))
    .filter(({effects}) => effects.length > 0)
    .map((one) => ({...one, edited: {...one.edited, outdatedByChange: outdatedBy(one, inventory)}}));
  const proposed = withNewSpecs(inventory, touched, [...decoded.values()]).assuming(marked);
  const judged = new Set(touched.flatMap(({effects}) => effects.map(({edit}) => edit)));
  const strays = edits.filter(
    (edit) => !judged.has(edit) && !proposal.asked.has(keyOf(edit, edit.namespace, edit.name)),
  );
  const loose = looseEnds(inventory, strays);
  return {
    apiVersion: API_VERSION,
    kind: 'PlanList',
    items: touched
      .filter(({group}) => inCapiCluster(capiCluster)(group))
      .map((one) => planTouched(one, proposed, capiVersion)),
    findings: [...request.findings, ...loose.findings, ...unlistedGroups(inventory)].sort(gravestFirst),
    diff: {
      method: request.method,
      objects: edits.length,
      newGroups: loose.newGroups,
      isPartial: loose.isPartial || unlistedGroups(inventory).some(({severity}) => severity !== 'info'),
    },
  };
}

/** A mark can come through Git too, and decides a scale-down that is waiting. */
function withMachineEdits(
  touched: Touched,
  inventory: Inventory,
  decoded: ReadonlyMap<Edit, ApiObject | undefined>,
): Touched {
  const byGroup = inventory.memo(decoded, () =>
    groupBy([...decoded.keys()], (edit) => {
      const object = decoded.get(edit);
      return object && isMachine(object) ? groupOf(inventory, object) : undefined;
    }),
  );
  const effects = (byGroup.get(touched.group) ?? []).map((edit) => ({edit, type: 'nothing'}) as const);
  return {...touched, effects: [...touched.effects, ...effects]};
}

/** Counts stay as they are, in the topology too: each Plan is given its new one. */
function withNewSpecs(
  inventory: Inventory,
  touched: readonly Touched[],
  decoded: readonly (ApiObject | undefined)[],
): Inventory {
  const replacements = new Map<ApiObject | undefined, ApiObject>(touched.map(({group, edited}) => [group, edited]));
  for (const object of decoded) {
    const live = object && isA(object, CLUSTER) ? inventory.get(CLUSTER, object.namespace, object.name) : undefined;
    if (live && object && isA(object, CLUSTER))
      replacements.set(live, {
        ...live,
        isPaused: object.isPaused,
        annotations: object.annotations,
      } satisfies Cluster as Cluster);
  }
  const {snapshot} = inventory;
  return new Inventory({...snapshot, objects: snapshot.objects.map((object) => replacements.get(object) ?? object)});
}
