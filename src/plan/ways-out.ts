/** What someone on call can do about a deletion that is held, safest first. The plugin does none of it. */

import {groupOf, machinesOf} from '../controllers/groups.js';
import type {Hold, Stage} from '../controllers/machine/api.js';
import {apiOfObject} from '../controllers/registry.js';
import {isOwnHold} from '../drain/holds.js';
import type {Blocker, BlockerCode, Forecast} from '../drain/types.js';
import {isHeld} from '../model/hold-note.js';
import {ANNOTATION} from '../model/keys.js';
import {targetName} from '../model/kinds.js';
import {hasAnnotation, type Machine, type Reference} from '../model/objects.js';
import {noteOn} from '../model/replace-note.js';
import type {Snapshot} from '../model/snapshot.js';
import {suggest, type Suggestion, suggestKeyRemoval, suggestPatch} from '../model/suggestions.js';
import {formatTime} from '../util/time.js';
import {listed} from '../util/words.js';

export interface WayOut {
  readonly action: string;
  readonly cost: string;
  /** Undefined where it has to be done in the workload cluster, or is too harmful to paste. */
  readonly suggestion: Suggestion | undefined;
}

const FREE = 'This costs nothing.';
const way = (action: string, cost: string, suggestion?: Suggestion): WayOut => ({action, cost, suggestion});

export function waysOut(snapshot: Snapshot, machine: Machine, hold: Hold, drain: Forecast | undefined): WayOut[] {
  if (isOwnHold(hold)) return waysOutOfOwnHold(snapshot, machine);
  const annotate = (key: string): Suggestion => suggest('annotate', [machine], {words: [`${key}=true`]});
  const api = apiOfObject(machine);
  const {stage, hooks = [], endsAt} = hold;
  const look = suggest('describe', [machine]);
  const describeReferred = (reference: Reference | undefined): Suggestion =>
    reference
      ? suggest('describe', [
          {
            namespace: machine.namespace,
            type: {...reference, plural: reference.kind.toLowerCase()},
            name: reference.name,
          },
        ])
      : look;
  const diagnosis =
    drain || !snapshot.origin.isLive
      ? []
      : [
          way(
            'Find out which Pods and volumes are in the way.',
            FREE,
            suggest('deletions', [machine], {flags: {drain: true}}),
          ),
        ];
  const timeout = (cost: string): WayOut[] =>
    endsAt === undefined ? [] : [way(`Wait for the timeout, at ${formatTime(endsAt)}.`, cost)];
  const killed = 'The Pods that are still on the Node are killed, whatever their disruption budgets say.';
  const forcedOff =
    'The server is deleted with volumes attached. Data that was not flushed can be lost, and the volumes may be slow to attach elsewhere.';
  const skipHooks = hooks.map((hook) =>
    way(
      `Remove the hook ${hook.name} yourself.`,
      'Whatever it was there to do before the deletion, such as a backup, is skipped.',
      api.hookRemoval(machine, hook),
    ),
  );
  const askOwners = way(
    `Ask ${listed(hooks.map(({name, owner}) => owner ?? `the owner of ${name}`))} to finish, or repair that controller.`,
    FREE,
    look,
  );

  const ways: Readonly<Record<Stage, WayOut[]>> = {
    pause: [
      way('Find out who paused it, and why.', FREE, look),
      hasAnnotation(machine, ANNOTATION.paused)
        ? way(
            'Take the pause off the Machine.',
            'Its deletion then goes ahead, and cannot be stopped again.',
            suggestKeyRemoval([machine], 'annotations', ANNOTATION.paused),
          )
        : way('Resume the Cluster.', 'All of its groups start again, with every change that is waiting.'),
    ],
    'pre-drain-hook': [askOwners, ...skipHooks],
    'pre-terminate-hook': [askOwners, ...skipHooks],
    drain: [
      ...diagnosis,
      ...waysThroughDrain(drain),
      ...timeout(killed),
      ...missedTimeout(snapshot, machine, killed),
      way('Skip the drain.', `${killed} Their volumes can then hold the deletion in turn.`, annotate(api.excludeDrain)),
    ],
    volumes: [
      ...diagnosis,
      way(
        'Delete the Pods that still use the volumes, or repair the storage driver.',
        'Those Pods stop until they are replaced.',
      ),
      ...timeout(forcedOff),
      way('Skip the wait for volumes.', forcedOff, annotate(ANNOTATION.excludeVolumeWait)),
    ],
    etcd: [
      way(
        'Repair etcd or the other members, so that the control plane can remove this one.',
        FREE,
        describeReferred(snapshot.clusterOf(machine)?.controlPlaneRef),
      ),
      way(
        `Remove the member with etcdctl, and only then the hook ${listed(hooks)}.`,
        'A mistake here can cost the cluster its quorum. Take a snapshot of etcd first.',
      ),
    ],
    infrastructure: [
      way(
        "Read what the provider says about the server, and its controller's log.",
        FREE,
        describeReferred(machine.infrastructureRef),
      ),
      way(
        'Delete the server by hand, and only then remove the finalizer from its object.',
        'Whatever you miss, such as a disk or an address, is left behind and still billed.',
      ),
    ],
    bootstrap: [
      way(
        "Read what the bootstrap provider says, and its controller's log.",
        FREE,
        describeReferred(machine.configRef),
      ),
    ],
    node: [
      way('Check that the management cluster can reach the workload cluster.', FREE, look),
      ...timeout('The Node object is left behind, for you to delete.'),
    ],
    error: [way("Read the Machine's events, and the log of its controller.", FREE, look)],
    unknown: [
      way("Check that its controller is running, and read the Machine's events and finalizers.", FREE, look),
      ...diagnosis,
    ],
  };
  return ways[stage];
}

/** A group's new timeout does not reach a Machine that is being deleted already, in older releases. */
function missedTimeout(snapshot: Snapshot, machine: Machine, cost: string): WayOut[] {
  const group = groupOf(snapshot, machine);
  if (!group?.limitsDrain || machine.deletion.drainTimeout !== undefined) return [];
  const spec = machine.apiVersion === 'v1beta2' ? {deletion: {nodeDrainTimeoutSeconds: 60}} : {nodeDrainTimeout: '1m'};
  const action = `Set a timeout on the Machine itself. That of ${targetName(group)} has not reached it.`;
  return [way(action, cost, suggestPatch(machine, 'merge', {spec}))];
}

function waysOutOfOwnHold(snapshot: Snapshot, machine: Machine): WayOut[] {
  const group = groupOf(snapshot, machine);
  const held = group ? machinesOf(snapshot, group).filter(isHeld) : [machine];
  const verb = noteOn(machine)?.role === 'batch' ? 'replace' : 'remove';
  return [
    way('Finish the removal, unless it is still running.', FREE, suggest(verb, held, {role: 'given'})),
    way(
      'Release the Machine.',
      'It is drained and goes. If the count has not fallen, a new Machine takes its place.',
      suggest('unmark', [machine]),
    ),
  ];
}

const THROUGH_DRAIN: Partial<Record<BlockerCode, (blocker: Blocker) => WayOut[]>> = {
  budget: ({namespace, name}) => [
    way(
      `Give the application behind the budget ${namespace ?? ''}/${name ?? ''} more healthy replicas, or room for them.`,
      'This costs only capacity.',
    ),
    way(
      `Relax the budget ${namespace ?? ''}/${name ?? ''}.`,
      'The application runs on fewer Pods than its owners asked for, and may be down for a while.',
    ),
  ],
  'several-budgets': ({pods}) => [
    way(`Change the selectors so that only one budget has ${listed(pods)}.`, 'The others no longer protect it.'),
  ],
  'wait-completed': ({pods}) => [way(`Let ${listed(pods)} finish, and then delete it.`, FREE)],
  'pod-stays': ({pods}) => [
    way(
      `Repair whatever should end ${listed(pods)}, or else delete it by force.`,
      'After a forced deletion its clean-up is skipped, and it may still be running.',
    ),
  ],
  'pod-returns': ({pods}) => [
    way(
      `Change the template of ${listed(pods)} so that it cannot land on this Node.`,
      'Its other Pods are restarted too.',
    ),
  ],
};

function waysThroughDrain(drain: Forecast | undefined): WayOut[] {
  if (drain) return drain.blockers.flatMap((blocker) => THROUGH_DRAIN[blocker.code]?.(blocker) ?? []);
  return [
    way(
      'If a disruption budget is in the way, give its application more healthy replicas, or room for them.',
      'This costs only capacity.',
    ),
    way(
      'Relax that budget.',
      'The application runs on fewer Pods than its owners asked for, and may be down for a while.',
    ),
  ];
}
