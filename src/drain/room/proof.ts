/**
 * The scheduler places Pods one at a time and never moves them, so one packing proves nothing. A Pod is sure to fit only if
 * its rivals are too few to spoil all of its candidates, in whatever order they come.
 */

import type {Resources, WorkloadNode} from '../../model/workload.js';
import {sumBy} from '../../util/collections.js';
import type {WorkloadIndex} from '../workload-index.js';
import {conflictKeys, topologyValue} from './constraints.js';
import type {Replicas} from './replicas.js';

interface Rival {
  readonly replicas: Replicas;
  readonly count: number;
  readonly requests: Resources;
  /** The topology keys within which it cannot run beside the Pod. */
  readonly conflicts: readonly string[];
}

/** Comparisons of a rival with a Node, for one scenario. Past this, what is left is unsure. It takes a few seconds. */
const WORK_LIMIT = 100_000_000;
const MAX_CHARGINGS = 16;

export class FitProver {
  private workLeft = WORK_LIMIT;

  constructor(
    private readonly all: readonly Replicas[],
    private readonly index: WorkloadIndex,
  ) {}

  /** How many of these replicas surely find a Node. */
  sureCount(own: Replicas): number {
    const rivals = this.all
      .filter((other) => other !== own && own.candidates.some((node) => other.eligible.has(node)))
      .map((other) =>
        this.rival(own, other, other.mayPreempt ? other.pods.length : Math.min(other.pods.length, other.capacity)),
      );
    let [proven, limit] = [0, Math.min(own.pods.length, own.capacity)];
    for (let tried = limit; proven < limit; tried = Math.ceil((proven + limit) / 2)) {
      if (
        this.fits(
          own,
          [...rivals, this.rival(own, own, tried - 1)].filter(({count}) => count > 0),
        )
      )
        proven = tried;
      else limit = tried - 1;
    }
    return proven;
  }

  private rival({pods: [pod]}: Replicas, replicas: Replicas, count: number): Rival {
    return {
      replicas,
      count,
      requests: replicas.pods[0].needs.requests,
      conflicts: conflictKeys(pod, replicas.pods[0], this.index),
    };
  }

  /** Rivals that do not conflict can be charged to every candidate instead of being counted. The smallest are tried first. */
  private fits(own: Replicas, rivals: readonly Rival[]): boolean {
    const {allocatable = {}} = own.candidates[0] ?? {};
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

  private outnumbers(
    {
      pods: [
        {
          needs: {requests},
        },
      ],
      candidates,
    }: Replicas,
    charged: readonly Rival[],
    counted: readonly Rival[],
  ): boolean {
    const total = sumBy(counted, ({count}) => count);
    const keys = [...new Set(counted.flatMap(({conflicts}) => conflicts))];
    const taken = new Set<string>();
    const resources = Object.keys(requests).filter((name) => requests[name]);
    const largestFirst = resources.map((name) =>
      counted.toSorted((a, b) => (b.requests[name] ?? 0) - (a.requests[name] ?? 0)),
    );
    let needed = 0;
    for (const node of candidates) {
      if ((this.workLeft -= (charged.length + counted.length) * resources.length) < 0) return false;
      const spare = resources.map((name) => {
        const load = sumBy(charged, (rival) =>
          rival.replicas.eligible.has(node) ? rival.count * (rival.requests[name] ?? 0) : 0,
        );
        return (this.index.usageOf(node).free[name] ?? 0) - load - (requests[name] ?? 0);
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
  for (const {replicas, count, requests} of largestFirst) {
    const amount = requests[resource] ?? 0;
    if (!replicas.eligible.has(node) || amount === 0) continue;
    if (count * amount > left) return used + Math.floor(left / amount) + 1;
    [left, used] = [left - count * amount, used + count];
  }
  return Infinity;
}
