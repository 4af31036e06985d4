/** Which groups a new version reaches, and in which order. */

import {printableName} from '../../model/field-names.js';
import {ANNOTATION} from '../../model/keys.js';
import {type Edit, type Effect, isLifted, isPauseChange, note, rollout} from '../../model/manifest-change.js';
import type {Group} from '../../model/objects.js';
import {textAt} from '../../util/json.js';
import {listedWith} from '../../util/words.js';
import type {ClusterChange} from './cluster-change.js';
import {type Section, WORKER_SECTIONS} from './cluster-class.js';
import {entryKey} from './state.js';
import type {Entry} from './inputs.js';

const UPGRADE_HOOK = 'metadata.annotations.before-upgrade.hook.cluster.cluster.x-k8s.io';

/**
 * `starts`: this change lets it upgrade. `held`: it is behind and stays so, and receives no change at all.
 * `unclear`: it was held, and only a cluster shows whether it is behind.
 */
export type Turn = 'starts' | 'held' | 'unclear' | 'none';

export function turnOf({before, after, ofCluster, proposal}: ClusterChange, entry: Entry): Turn {
  const wasHeld = before.entries.get(entryKey(entry))?.isHeld === true;
  const isNew = before.version !== after.version;
  if (proposal.isByManifests && wasHeld && !isNew) return 'unclear';
  if ((entry.group?.version ?? before.version) === after.version) return 'none';
  if (entry.isHeld) return 'held';
  // A version that was set while the Cluster was paused reaches its groups when it is resumed.
  const isResumed = ofCluster?.differences.some(
    (one) => isLifted(one) && (isPauseChange(one) || one.field.startsWith(UPGRADE_HOOK)),
  );
  return isNew || wasHeld || isResumed ? 'starts' : 'none';
}

export function upgradeEffects(
  change: ClusterChange,
  {version: from = change.before.version}: Group,
  edit: Edit,
): Effect[] {
  const field = 'spec.topology.version';
  const upgrade = rollout(edit, {field, from, to: change.after.version});
  const order = change.proposal.memo(change.before, () => orderOf(change));
  return order ? [upgrade, note(edit, 'info', 'upgrade-order', order)] : [upgrade];
}

/** Undefined if a single group is concerned. */
function orderOf(change: ClusterChange): string | undefined {
  const {id, cluster, entries} = change.after;
  const stated = Number(textAt(cluster, 'metadata', 'annotations', ANNOTATION.upgradeConcurrency));
  const pace = Number.isInteger(stated) && stated > 1 ? `${stated} groups at a time` : 'one group at a time';
  const namesWith = (turn: Turn, ...sections: readonly Section[]): string[] =>
    [...entries.values()].flatMap((entry) =>
      entry.group && sections.includes(entry.section) && turnOf(change, entry) === turn
        ? printableName(entry.name)
        : [],
    );
  const lists = WORKER_SECTIONS.map((section) => namesWith('starts', section)).filter((names) => names.length > 0);
  const workers = lists
    .map((names) => names.join(', ') + (names.length > 1 ? `, ${pace}` : ''))
    .join(', and beside them ');
  const steps = [namesWith('starts', 'controlPlane').length > 0 && 'the control plane', workers].filter(Boolean);
  const held = namesWith('held', ...WORKER_SECTIONS);
  const rest = held.length > 0 ? ` ${listedWith(held, 'is', 'are')} held back.` : '';
  const isAlone = steps.length + held.length === 1 && lists.flat().length < 2;
  return isAlone ? undefined : `Cluster ${id.name} is upgraded in this order: ${steps.join(', then ')}.${rest}`;
}
