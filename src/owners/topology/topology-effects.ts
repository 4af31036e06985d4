/** What an edit of a Cluster, of its ClusterClass or of that class's templates does to one group of its topology. */

import {machinesOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {ANNOTATION} from '../../model/keys.js';
import {type Effect, effectsOfDependency, unknownEffect} from '../../model/manifest-change.js';
import {CLUSTER} from '../../model/objects.js';
import {isWithin} from '../../util/differences.js';
import {valueAt} from '../../util/json.js';
import type {GroupUnderChange} from '../count-effects.js';
import {alters, type ClusterChange, clusterChangesFor, editsIn, isOfTopology} from './cluster-change.js';
import {isShared} from './edits.js';
import {copyOf} from './inputs.js';
import {obstacleTo} from './obstacles.js';
import {clusterEffects, inheritedEffects, replacesOnDelete} from './settings-effects.js';
import {entryKey, placeOf, settingOf, type TopologyState} from './state.js';
import type {Entry} from './inputs.js';
import {inDoubt, isStalled, templateEffects} from './template-effects.js';
import {type Turn, turnOf, upgradeEffects} from './upgrade.js';

export function topologyEffects(subject: GroupUnderChange): Effect[] {
  const {group, proposal} = subject;
  const place = isOfTopology(proposal.snapshot, group) ? placeOf(group) : undefined;
  return place ? [...entryEffects(subject, place), ...editedCopies(subject)] : [];
}

function entryEffects(subject: GroupUnderChange, place: Pick<Entry, 'section' | 'name'>): Effect[] {
  const {group, proposal} = subject;
  const changes = clusterChangesFor(proposal, group);
  const edit = proposal.editOf(CLUSTER, group.namespace, group.clusterName);
  if (!changes || (edit && !edit.after)) return [];
  const [first] = changes;
  if (!first) return edit ? clusterEffects(subject, edit, place) : withoutCluster(subject);
  if (editsIn(first).length === 0) return [];
  const own = first.ofCluster ? clusterEffects(subject, first.ofCluster, place) : [];
  const [effects = [], ...others] = changes.map((change) => effectsIn(change, entryKey(place), own, subject));
  const gist = (some: readonly Effect[]): string => [...new Set(some.map(({type}) => type))].sort().join();
  if (others.every((other) => gist(other) === gist(effects))) return effects;
  const doubt =
    'Releases of Cluster API differ in what they make of this change. State the release with --capi-version.';
  return [...own.filter(({type}) => type !== 'rollout'), ...inDoubt(first, doubt)];
}

function withoutCluster({proposal, group}: GroupUnderChange): Effect[] {
  const cause = `Cluster ${group.clusterName} was not read, so there is no telling what its class makes of it.`;
  return proposal.editsWhere(isShared).flatMap((edit) => (alters(edit) ? unknownEffect(edit, cause) : []));
}

function effectsIn(change: ClusterChange, key: string, own: readonly Effect[], subject: GroupUnderChange): Effect[] {
  const {before, after, ofCluster, ofClass, ofSources} = change;
  const [was, will] = [before.entries.get(key), after.entries.get(key)];
  const obstacle = obstacleTo(change);
  if (obstacle) {
    const {edit, cause, code} = obstacle;
    const unsure = own.map((effect) => (effect.type === 'count' ? {...effect, doubt: cause} : effect));
    return [...unsure.filter(({type}) => type === 'count'), {...unknownEffect(edit, cause, edit.differences), code}];
  }
  if (!was || !will) return [...own];
  // A group that a shared object leaves alone is worth a line too.
  const reached = [ofClass, ...ofSources].flatMap((edit) =>
    edit && (!edit.before || edit.differences.some(({field}) => !isWithin(field, 'metadata')))
      ? ({edit, type: 'nothing'} as const)
      : [],
  );
  const turn = turnOf(change, will);
  if (turn === 'held') return [...reached, ...whileHeld(change, was, own, subject)];
  const effects = [
    ...reached,
    ...own,
    ...inheritedEffects(change, was, will, subject),
    ...(turn === 'starts' && ofCluster
      ? upgradeEffects(change, subject.group, ofCluster)
      : templateEffects(change, will, subject)),
  ];
  const waiting = whatMayBeWaiting(will, turn, subject);
  const doubt = whyNotNow(change, will, turn, subject);
  return [
    ...effects.map((effect) =>
      effect.type === 'rollout' && doubt ? unknownEffect(effect.edit, doubt, [effect.difference]) : effect,
    ),
    ...(waiting ? inDoubt(change, waiting) : []),
  ];
}

function whileHeld(change: ClusterChange, was: Entry, own: readonly Effect[], subject: GroupUnderChange): Effect[] {
  const {before, after, between, ofCluster} = change;
  if (!after.rules.withholdsFromWaiting)
    return [
      ...own,
      ...inDoubt(change, 'Before Cluster API v1.5, a group whose upgrade is held back still receives other changes.'),
    ];
  // It is held only from the write of the Cluster on, and the class may come before that.
  const [classOnly] = between;
  const entry = classOnly?.entries.get(entryKey(was));
  const wasBehind = was.isHeld && was.group?.version !== before.version;
  const isReached =
    classOnly &&
    entry &&
    !wasBehind &&
    templateEffects({...change, after: classOnly, between: []}, entry, subject).length > 0;
  if (isReached)
    return inDoubt(
      change,
      'The class may reach a group before the new version holds that back. Apply the Cluster first.',
    );
  return editsIn(change)
    .slice(-1)
    .map((edit) => ({
      edit: ofCluster ?? edit,
      type: 'nothing',
      summary: 'no change reaches it while its upgrade is held back',
    }));
}

/** A sentence, if a rollout that the change calls for may not start. */
function whyNotNow(
  {before, after}: ClusterChange,
  entry: Entry,
  turn: Turn,
  subject: GroupUnderChange,
): string | undefined {
  const isPaused = ({cluster}: TopologyState): boolean =>
    valueAt(cluster, 'spec', 'paused') === true ||
    valueAt(cluster, 'metadata', 'annotations', ANNOTATION.paused) !== undefined;
  if (isPaused(after)) return 'A paused Cluster gets its new templates and its version only when it is resumed.';
  if (isStalled(subject)) return 'The topology has stalled, so its groups get this change only if that mends it.';
  if (turn === 'unclear') return MAY_BE_BEHIND;
  const was = before.entries.get(entryKey(entry));
  return replacesOnDelete(entry) && was && !replacesOnDelete(was)
    ? 'Under the new strategy OnDelete, an outdated Machine is replaced only when someone deletes it.'
    : undefined;
}

const MAY_BE_BEHIND =
  'Only the cluster shows whether a group whose upgrade was held back is behind. Compare with the cluster or with a dump, without --local.';

/** A sentence, if the change may let through what an earlier one asked for. */
function whatMayBeWaiting(entry: Entry, turn: Turn, subject: GroupUnderChange): string | undefined {
  if (turn === 'unclear' && !entry.isHeld) return MAY_BE_BEHIND;
  if (!isStalled(subject)) return undefined;
  const {group, proposal} = subject;
  const zone = settingOf(entry, 'failureDomain');
  const isBehind =
    group.version !== proposal.snapshot.clusterOf(group)?.topology?.version ||
    Number(valueAt(entry.settings, 'replicas')) < group.replicas ||
    valueAt(entry.settings, 'rollout', 'after') !== undefined ||
    machinesOf(proposal.snapshot, group).some(({failureDomain}) => zone !== undefined && failureDomain !== zone);
  return isBehind
    ? 'The topology has stalled. If this change mends it, the changes that have been waiting take effect.'
    : undefined;
}

/** The controller answers an edit of its own copy with a new one. */
function editedCopies({proposal, group}: GroupUnderChange): Effect[] {
  if (controllerOf(group).edits.followsTemplates) return [];
  return (['machine', 'bootstrap'] as const).flatMap((part) => {
    const copy = copyOf(group, part);
    return effectsOfDependency(copy && proposal.editOf(copy, group.namespace, copy.name));
  });
}
