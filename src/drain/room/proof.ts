/**
 * The scheduler places Pods one at a time and never moves them, so one packing proves nothing. A Pod is sure to fit only if
 * its rivals are too few to spoil all of its candidates, in whatever order they come.
 */

import type {Resources, WorkloadNode} from '../../model/workload.js';
import {remember, sumBy} from '../../util/collections.js';
import type {Scenario} from '../scenario.js';
import {conflictKeys, topologyValue} from './constraints.js';
import type {Places} from './places.js';
import type {Replicas} from './replicas.js';

interface Rival {
  readonly places: Places;
  readonly count: number;
  readonly requests: Resources;
  /** The topology keys within which it cannot run beside the Pod. */
  readonly conflicts: readonly string[];
}

/** Comparisons of a rival with a Node, for one scenario. Past this, what is left is unsure. It takes a few seconds. */
const WORK_LIMIT = 100_000_000;
const MAX_CHARGINGS = 16;

function isParticular({pods: [{needs}]}: Replicas): boolean {
  return needs.antiAffinity.length + needs.hostPorts.length > 0;
}

function asRival({pods, places, capacity, mayPreempt}: Replicas, conflicts: readonly string[]): Rival {
  return {
    places,
    count: mayPreempt ? pods.length : Math.min(pods.length, capacity),
    requests: pods[0].needs.requests,
    conflicts,
  };
}

/** Rivals that need the same and can go to the same Nodes are one rival. None of these may conflict. */
function byShape(rivals: readonly Rival[]): Rival[] {
  const shapes = new Map<Places, Rival>();
  for (const one of rivals) shapes.set(one.places, {...one, count: one.count + (shapes.get(one.places)?.count ?? 0)});
  return [...shapes.values()];
}

export class FitProver {
  private workLeft = WORK_LIMIT;

  /** Those that may conflict with other Pods, and so are compared one by one. */
  private readonly particular: readonly Replicas[];
  /** All the others count only by their shape. */
  private readonly plain: readonly Rival[];
  private readonly plainReplicas: readonly Replicas[];
  /** For plain Pods without a particular rival: whether one fits, by how many rivals have its own shape. */
  private readonly known = new Map<Places, Map<number, boolean>>();

  constructor(
    all: readonly Replicas[],
    private readonly scenario: Scenario,
  ) {
    this.particular = all.filter(isParticular);
    this.plainReplicas = all.filter((one) => !isParticular(one));
    this.plain = byShape(this.plainReplicas.map((one) => asRival(one, [])));
  }

  /** How many of these replicas surely find a Node. */
  sureCount(own: Replicas): number {
    const [pod] = own.pods;
    const rivalOf = (other: Replicas): Rival => asRival(other, conflictKeys(pod, other.pods[0], this.scenario.index));
    const others = (isParticular(own) ? [...this.particular, ...this.plainReplicas] : this.particular)
      .filter((other) => other !== own)
      .map(rivalOf);
    const [itself, shapes] = [rivalOf(own), isParticular(own) ? [] : this.plain];
    const rivals = (count: number): Rival[] => {
      // The shapes have its own replicas already.
      const all = [...shapes, ...others, {...itself, count: isParticular(own) ? count : count - itself.count}];
      const harmless = byShape(all.filter(({conflicts}) => conflicts.length === 0));
      return [...harmless, ...all.filter(({conflicts}) => conflicts.length > 0)].filter(
        (one) => one.count > 0 && this.overlap(own, one.places),
      );
    };
    const isShared = !isParticular(own) && !own.barAt && others.every(({conflicts}) => conflicts.length === 0);
    const known = isShared
      ? remember(this.known, own.places, () => new Map<number, boolean>())
      : new Map<number, boolean>();
    let [proven, limit] = [0, Math.min(own.pods.length, own.capacity)];
    for (let tried = limit; proven < limit; tried = Math.ceil((proven + limit) / 2)) {
      if (remember(known, tried - itself.count, () => this.fits(own, rivals(tried - 1)))) proven = tried;
      else limit = tried - 1;
    }
    return proven;
  }

  private isOpenTo({barAt}: Replicas, node: WorkloadNode): boolean {
    return !this.scenario.going.has(node.name) && !barAt?.(node);
  }

  private overlap(own: Replicas, {eligible}: Places): boolean {
    return own.places.candidates.some((node) => eligible.has(node) && this.isOpenTo(own, node));
  }

  /** Rivals that do not conflict can be charged to every candidate instead of being counted. The smallest are tried first. */
  private fits(own: Replicas, rivals: readonly Rival[]): boolean {
    const {allocatable = {}} = own.places.candidates.find((node) => this.isOpenTo(own, node)) ?? {};
    const share = ({requests}: Rival): number =>
      Math.max(...['cpu', 'memory'].map((name) => (requests[name] ?? 0) / (allocatable[name] || 1)));
    const harmless = rivals.filter(({conflicts}) => conflicts.length === 0).sort((a, b) => share(a) - share(b));
    const conflicting = rivals.filter(({conflicts}) => conflicts.length > 0);
    const steps = Math.min(harmless.length, MAX_CHARGINGS);
    for (let step = 0; step <= steps && this.workLeft > 0; step++) {
      const charged = step && Math.round((harmless.length * step) / steps);
      if (this.outnumbers(own, harmless.slice(0, charged), [...harmless.slice(charged), ...conflicting])) return true;
    }
    return false;
  }

  private outnumbers(own: Replicas, charged: readonly Rival[], counted: readonly Rival[]): boolean {
    const {requests} = own.pods[0].needs;
    const total = sumBy(counted, ({count}) => count);
    const keys = [...new Set(counted.flatMap(({conflicts}) => conflicts))];
    const taken = new Set<string>();
    const resources = Object.keys(requests).filter((name) => requests[name]);
    const largestFirst = resources.map((name) =>
      counted.toSorted((a, b) => (b.requests[name] ?? 0) - (a.requests[name] ?? 0)),
    );
    let needed = 0;
    for (const node of own.places.candidates) {
      if (!this.isOpenTo(own, node)) continue;
      if ((this.workLeft -= (charged.length + counted.length) * resources.length) < 0) return false;
      const spare = resources.map((name) => {
        const load = sumBy(charged, (rival) =>
          rival.places.eligible.has(node) ? rival.count * (rival.requests[name] ?? 0) : 0,
        );
        return (this.scenario.index.usageOf(node).free[name] ?? 0) - load - (requests[name] ?? 0);
      });
      if (spare.some((amount) => amount < 0)) continue;
      if (keys.length > 0) {
        // One rival can spoil a whole topology value, so only candidates that share none count.
        const places = keys.flatMap((key) =>
          topologyValue(node, key) === undefined ? [] : `${key}=${topologyValue(node, key) ?? ''}`,
        );
        if (places.some((place) => taken.has(place))) continue;
        for (const place of places) taken.add(place);
        needed += 1;
      } else {
        needed += Math.min(
          ...resources.map((name, index) => fewestToExceed(spare[index] ?? 0, name, largestFirst[index] ?? [], node)),
        );
      }
      if (needed > total) return true;
    }
    return false;
  }
}

function fewestToExceed(spare: number, resource: string, largestFirst: readonly Rival[], node: WorkloadNode): number {
  let [left, used] = [spare, 0];
  for (const {places, count, requests} of largestFirst) {
    const amount = requests[resource] ?? 0;
    if (!places.eligible.has(node) || amount === 0) continue;
    if (count * amount > left) return used + Math.floor(left / amount) + 1;
    [left, used] = [left - count * amount, used + count];
  }
  return Infinity;
}
