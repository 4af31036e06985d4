import type {Forecaster} from '../../drain/forecaster.js';
import {hasReadyNode, nodeAlarm} from '../../model/health.js';
import type {Machine} from '../../model/objects.js';
import {labelValue} from '../../plan/labels.js';
import type {ChosenMachine} from '../../plan/plan-group.js';
import type {ChoiceReason, Plan, PlannedMachine} from '../../plan/plan.js';
import {groupBy} from '../../util/collections.js';
import {type Candidate, mostEven} from './balance.js';

const DRAIN_COSTS = {completes: 0, skipped: 0, uncertain: 1, blocked: 2} as const;

/** Goes through the rules of choosing in their order. Within the rule at which the cut falls, the later ones decide. */
export class Chooser {
  readonly planned: ReadonlyMap<string, PlannedMachine>;
  private readonly candidates: ReadonlyMap<Machine, Candidate<Machine>>;

  /** `ranking` is the controller's own. Drains count only if there is a forecaster `forDrains`. */
  constructor(
    ranking: readonly Machine[],
    asItIs: Plan,
    private readonly labels: readonly string[],
    forDrains: Forecaster | undefined,
    private readonly forNodes: Forecaster | undefined,
  ) {
    this.planned = new Map(asItIs.machines.map((machine) => [machine.uid, machine]));
    const drainCost = (machine: Machine): number =>
      DRAIN_COSTS[forDrains?.forecast({sure: [machine], possible: []}).get(machine.uid)?.verdict ?? 'completes'];
    // No label's value can be a space, so the Machines that lack it share that one.
    const valuesOf = (machine: Machine): string[] =>
      labels.map((label) => labelValue(asItIs.snapshot, machine, label) ?? ' ');
    this.candidates = new Map(
      ranking.map((machine, rank) => [
        machine,
        {item: machine, values: valuesOf(machine), costs: [drainCost(machine), rank]},
      ]),
    );
  }

  pick(count: number, forced: ReadonlySet<Machine>, kept: ReadonlySet<Machine>): ChosenMachine[] {
    const rules: readonly [ChoiceReason | undefined, (machine: Machine) => boolean][] = [
      ['goes-anyway', (machine) => forced.has(machine)],
      ['marked', ({uid}) => Boolean(this.planned.get(uid)?.mark)],
      ['unhealthy', (machine) => this.isUnhealthy(machine) || this.forNodes?.nodeOf(machine)?.isCordoned === true],
      [undefined, () => true],
    ];
    const left = new Map(this.candidates);
    const picks: ChosenMachine[] = [];
    for (const [reason, applies] of rules) {
      const eligible = [...left.values()].filter(({item}) => !kept.has(item) && applies(item));
      const chosen = mostEven(
        eligible,
        Math.min(count - picks.length, eligible.length),
        [...left.values()].map(({values}) => values),
      );
      const explain = reason
        ? (machine: Machine): ChosenMachine => this.byRule(machine, reason)
        : this.byRest(eligible, [...left.values()]);
      for (const machine of chosen) {
        picks.push(explain(machine));
        left.delete(machine);
      }
    }
    return picks;
  }

  private isUnhealthy(machine: Machine): boolean {
    return (
      !hasReadyNode(machine) ||
      nodeAlarm(machine) !== undefined ||
      this.planned.get(machine.uid)?.reason === 'unhealthy'
    );
  }

  private byRule(machine: Machine, reason: ChoiceReason): ChosenMachine {
    if (reason === 'marked') return {machine, reason, explanation: 'it is marked already'};
    if (reason === 'goes-anyway')
      return {
        machine,
        reason,
        explanation: `the controller takes it anyway (${this.planned.get(machine.uid)?.reason ?? ''})`,
      };
    return this.isUnhealthy(machine)
      ? {machine, reason, explanation: 'it is not healthy'}
      : {machine, reason: 'cordoned', explanation: 'its Node is cordoned'};
  }

  private byRest(
    eligible: readonly Candidate<Machine>[],
    all: readonly Candidate<Machine>[],
  ): (machine: Machine) => ChosenMachine {
    const [label] = this.labels;
    const sizes = groupBy(all, ({values}) => values[0]);
    const worstDrain = eligible.reduce((worst, {costs}) => Math.max(worst, costs[0] ?? 0), 0);
    return (machine) => {
      const {values: [value] = [], costs: [drain = 0] = []} = this.candidates.get(machine) ?? {};
      const isByDrain = drain < worstDrain;
      const last = isByDrain ? 'it drains more easily than others' : "it is next in the controller's own order";
      if (label === undefined) return {machine, reason: isByDrain ? 'drain' : 'policy', explanation: last};
      const place = value === ' ' ? `no ${label}` : `${label} ${value ?? ''}`;
      return {
        machine,
        reason: 'balance',
        explanation: `it evens out ${label} (${sizes.get(value)?.length ?? 0} had ${place}), and ${last}`,
      };
    };
  }
}
