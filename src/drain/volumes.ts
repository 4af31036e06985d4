/** The wait for a Node's volumes to detach. Upstream: `shouldWaitForNodeVolumes`. */

import {isDeleting} from '../model/objects.js';
import {idOf, isFinished, type Pod} from '../model/workload.js';
import {uniqueBy} from '../util/collections.js';
import {listed} from '../util/words.js';
import type {BudgetOutlook} from './budgets.js';
import {
  isUnreachable,
  obstruction,
  unreadObstruction,
  type Departure,
  type Handling,
  type Obstruction,
  type Strength,
} from './scenario.js';
import type {WorkloadIndex} from './workload-index.js';

/** `inDrain` is what holds up the drain itself, which matters here only if a timeout ends that. */
export function volumeObstructions(
  departure: Departure,
  index: WorkloadIndex,
  budgets: BudgetOutlook | undefined,
  inDrain: readonly Obstruction[],
): Obstruction[] {
  const {
    node,
    course: {rules, waitsForVolumes},
    handlings,
  } = departure;
  if (!node || !waitsForVolumes || (isUnreachable(departure) && rules.sparesUnreachable)) return [];
  const {gaps} = index.workload;
  const attached = [
    ...node.attachedVolumes.map((name) => ({name, volume: index.volumesByAttachedName.get(name)})),
    ...index
      .attachmentsTo(node)
      .filter(({isAttached}) => isAttached && rules.isOwnDrain)
      .map(({name, volume = ''}) => ({name, volume: index.volumes.get(volume)})),
  ];
  const hasClaims = handlings.some(({pod: {storage}}) => storage.claims.length + storage.ephemeralClaims.length > 0);
  const gap =
    gaps.persistentvolumes ?? gaps.persistentvolumeclaims ?? (rules.isOwnDrain ? gaps.volumeattachments : undefined);
  if (gap && (hasClaims || attached.length > 0)) return [unreadObstruction("the Node's volumes", gap)];

  return uniqueBy(attached, ({name, volume}) => volume ?? name).flatMap(({name, volume}) => {
    if (!volume)
      return obstruction(
        'volume',
        'maybe',
        `${name} is attached to the Node but matches no PersistentVolume, so there is no telling whether it detaches.`,
        {name},
      );
    const names = (pod: Pod, claims: readonly string[]): boolean =>
      claims.some((claim) => idOf({...pod, name: claim}) === volume.claim);
    const isIgnored =
      rules.isOwnDrain &&
      volume.attachedAs &&
      handlings.some(({pod, action}) => action === 'skip' && names(pod, pod.storage.claims));
    if (isIgnored) return [];
    const users = handlings.filter(({pod}) => names(pod, [...pod.storage.claims, ...pod.storage.ephemeralClaims]));
    const about = (pods: readonly Pod[]): Parameters<typeof obstruction>[3] => ({
      kind: 'PersistentVolume',
      name: volume.name,
      pods,
    });
    if (users.length === 0)
      return obstruction(
        'volume',
        'maybe',
        `Volume ${volume.name} is attached although no Pod on the Node uses it, so it may never detach.`,
        about([]),
      );
    const stays = users.map((user) => ({pod: user.pod, strength: staysBehind(user, departure, budgets, inDrain)}));
    const strength = (['for-ever', 'for-now', 'maybe'] as const).find((wanted) =>
      stays.some((one) => one.strength === wanted),
    );
    if (!strength) return [];
    const pods = stays.filter((one) => one.strength === strength).map(({pod}) => pod);
    const message = `Volume ${volume.name} cannot detach while ${listed(pods.map(idOf))} uses it, and that ${strength === 'maybe' ? 'may outlast the drain timeout' : 'stays on the Node'}.`;
    return obstruction('volume', strength, message, about(pods));
  });
}

function staysBehind(
  {pod, action, order}: Handling,
  departure: Departure,
  budgets: BudgetOutlook | undefined,
  inDrain: readonly Obstruction[],
): Strength | undefined {
  // On an unreachable Node nothing unmounts a volume, and Kubernetes forces it off only after some minutes.
  if (isUnreachable(departure)) return 'maybe';
  if (isFinished(pod) || isDeleting(pod)) return undefined;
  const lasting = pod.canFinish ? 'for-now' : 'for-ever';
  if (action === 'skip' || !departure.isDrained) return lasting;
  if (departure.course.drainTimeLeft === undefined) return undefined;
  const involving = inDrain.filter(({pods}) => pods.includes(idOf(pod)));
  if (
    budgets?.stuck.has(pod) ||
    involving.some(({code, strength}) => code === 'wait-completed' && strength === 'for-ever')
  )
    return lasting;
  const isFirst = departure.handlings.every((other) => other.action === 'skip' || other.order >= order);
  // A budget whose status is out of date uses up the whole pass.
  const isPassCutShort = budgets?.hasStaleBudget;
  return isFirst && !isPassCutShort && involving.length === 0 && !budgets?.delayed.has(pod) ? undefined : 'maybe';
}
