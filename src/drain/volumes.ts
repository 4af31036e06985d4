/** A Node's volumes: the wait for them to detach, and what is lost with them. Upstream: `shouldWaitForNodeVolumes`. */
import {isDeleting} from '../model/objects.js';
import {idOf, isFinished, type Pod, type Volume, type WorkloadNode} from '../model/workload.js';
import {append, groupBy, uniqueBy} from '../util/collections.js';
import {listed} from '../util/words.js';
import type {BudgetForecast} from './budgets.js';
import {matchesTerms} from './room/constraints.js';
import {
  blocker,
  type CaseBlocker,
  type Departure,
  type Handling,
  isUnreachable,
  type Scenario,
  type Strength,
  unreadBlocker,
} from './scenario.js';
import type {LostThing} from './types.js';
import type {WorkloadIndex} from './workload-index.js';

/** `inDrain` is what holds up the drain itself, which matters here only if a timeout ends that. */
export function volumeBlockers(
  departure: Departure,
  index: WorkloadIndex,
  budgets: BudgetForecast | undefined,
  inDrain: readonly CaseBlocker[],
): CaseBlocker[] {
  const {
    node,
    deletionPath: {rules, waitsForVolumes},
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
  if (gap && (hasClaims || attached.length > 0)) return [unreadBlocker("the Node's volumes", gap)];

  return uniqueBy(attached, ({name, volume}) => volume ?? name).flatMap(({name, volume}) => {
    if (!volume)
      return blocker(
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
    const about = (pods: readonly Pod[]): Parameters<typeof blocker>[3] => ({
      kind: 'PersistentVolume',
      name: volume.name,
      pods,
    });
    if (users.length === 0)
      return blocker(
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
    return blocker('volume', strength, message, about(pods));
  });
}

function staysBehind(
  {pod, action, order}: Handling,
  departure: Departure,
  budgets: BudgetForecast | undefined,
  inDrain: readonly CaseBlocker[],
): Strength | undefined {
  // On an unreachable Node nothing unmounts a volume, and Kubernetes forces it off only after some minutes.
  if (isUnreachable(departure)) return 'maybe';
  if (isFinished(pod) || isDeleting(pod)) return undefined;
  const lasting = pod.canFinish ? 'for-now' : 'for-ever';
  if (action === 'skip' || !departure.isDrained) return lasting;
  if (departure.deletionPath.drainTimeLeft === undefined) return undefined;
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

/** The volumes that each going Node can reach, and no Node that stays. */
export function lostVolumes({index, departures, going}: Scenario): Map<Departure, Volume[]> {
  const lost = new Map<Departure, Volume[]>();
  const bound = index.workload.persistentvolumes.filter(({nodeAffinity}) => nodeAffinity);
  for (const volumes of groupBy(bound, ({nodeAffinity}) => JSON.stringify(nodeAffinity)).values()) {
    const reaches = (node: WorkloadNode | undefined): boolean =>
      node !== undefined && matchesTerms(volumes[0]?.nodeAffinity, node);
    const homes = departures.filter(({node}) => reaches(node));
    if (homes.length === 0 || index.workload.nodes.some((node) => !going.has(node.name) && reaches(node))) continue;
    for (const home of homes) for (const volume of volumes) append(lost, home, volume);
  }
  return lost;
}

/** A CSI volume that is tied only to a zone is a cloud disk, which outlasts the Machine. */
export function isOnItsNode({attachedAs, nodeAffinity = []}: Volume): boolean {
  const keys = nodeAffinity.flatMap(({labels, fields}) => [...labels, ...fields]).map(({key}) => key);
  return !attachedAs || !keys.every((key) => /\b(zone|region)$/.test(key));
}

/** Whether it is evicted or killed. */
export function lossesOf(pod: Pod, lost: readonly Volume[], index: WorkloadIndex): LostThing[] {
  const {storage, controller, isMirror} = pod;
  const isRunning = !isFinished(pod);
  const losses: Readonly<Record<LostThing, boolean>> = {
    pod: isRunning && !controller && !isMirror,
    'job-progress': isRunning && controller?.kind === 'Job',
    'empty-dir': storage.hasEmptyDir,
    'host-path': storage.hasHostPath,
    'ephemeral-volume': storage.ephemeralClaims.length > 0,
    'persistent-volume': index.volumesOf(pod, storage.claims).some((volume) => volume && lost.includes(volume)),
  };
  return (Object.keys(losses) as LostThing[]).filter((thing) => losses[thing]);
}
