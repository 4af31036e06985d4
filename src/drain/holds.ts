import type {DeletionContext, Hold, Stage} from '../controllers/machine/api.js';
import {apiOfObject, CONTROLLERS} from '../controllers/registry.js';
import {describeHold, HOLD_HOOKS} from '../model/hold-note.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {OWNERS} from '../owners/registry.js';
import {MINUTE} from '../util/time.js';

export function deletionContext(snapshot: Snapshot): DeletionContext {
  return {snapshot, isEtcdHook: (key) => [...CONTROLLERS, ...OWNERS].some(({ownHook}) => ownHook === key)};
}

export function holdOf(snapshot: Snapshot, machine: Machine): Hold | undefined {
  const hold = apiOfObject(machine).holdOf(machine, deletionContext(snapshot));
  return hold && isOwnHold(hold) ? {...hold, description: describeHold(machine)} : hold;
}

/** It waits for a hook that the plugin put there. */
export function isOwnHold({hooks = []}: Hold): boolean {
  return hooks.some(({name}) => HOLD_HOOKS.includes(name));
}

/** By when a normal deletion has left each stage, counted from its start. A drain looks every 20 seconds, and Pods get 30 to stop. */
const NORMALLY_OVER: Readonly<Record<Stage, number>> = {
  pause: 0,
  'pre-drain-hook': 2 * MINUTE,
  drain: 2 * MINUTE,
  volumes: 5 * MINUTE,
  'pre-terminate-hook': 5 * MINUTE,
  etcd: 5 * MINUTE,
  error: 5 * MINUTE,
  infrastructure: 15 * MINUTE,
  bootstrap: 15 * MINUTE,
  node: 15 * MINUTE,
  unknown: 15 * MINUTE,
};

export function isOverdue({deletedAt}: Machine, {stage}: Hold, now: number): boolean {
  return deletedAt !== undefined && now - deletedAt >= NORMALLY_OVER[stage];
}

/** The controller's report on one line, without its bullets. */
export function reportOf({report}: Hold): string | undefined {
  return (
    report
      ?.replaceAll(/\s*\n(\* )?/g, ' ')
      .replace(/^\* /, '')
      .trim() || undefined
  );
}
