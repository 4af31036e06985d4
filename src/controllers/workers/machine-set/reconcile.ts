import {ANNOTATION} from '../../../model/keys.js';
import {CLUSTER, isDeleting, POLICIES, type Machine, type Policy} from '../../../model/objects.js';
import {countWhere, remember} from '../../../util/collections.js';
import {pauseOf} from '../../annotations.js';
import {machinesOfSet} from '../membership.js';
import type {MachineSet} from '../objects.js';
import type {WorkerWorld} from '../world.js';
import {countUnacknowledged, isMoveRefused, moveTarget, spendSurplusOnMoves} from './moves.js';
import {rank, type Ranked} from './ranking.js';
import {NO_REMEDIATION, remediationOf, type Remediation} from './remediation.js';
import {scoresFor, type Scoring} from './ranking.js';

export type SetOutcome = 'deleted' | 'maybe-deleted' | 'moved' | 'kept';

export interface Placing extends Ranked {
  readonly outcome: SetOutcome;
  /** The surplus takes it, or may, as opposed to a health check. */
  readonly isSelected: boolean;
}

/** Why a MachineSet's controller does nothing, other than a pause. */
export type Stall = 'cluster-missing' | 'unsupported-selector' | 'unknown-order' | 'move-refused';

/** One selection: the first `surplus` of the ranking go, with `created` Machines of unknown names among them. */
interface Cut {
  readonly surplus: number;
  readonly created: number;
}

const NONE_AHEAD = {least: 0, most: 0};

/** Upstream: the test of this annotation before `createMachines`. */
export function isCreationDisabled(set: MachineSet, {rules}: WorkerWorld): boolean {
  const value = set.annotations[ANNOTATION.disableCreate];
  return {nothing: false, 'any-value': value !== undefined, true: value === 'true'}[rules.creationDisabledBy];
}

/** Undefined for an order that the controller rejects. Upstream: `getDeletePriorityFunc`. */
export function toPolicy(order: string | undefined): Policy | undefined {
  return POLICIES.find((policy) => policy === (order ?? 'Random'));
}

/**
 * One MachineSet's controller, run from a snapshot until it rests, at one count after another.
 * Upstream: `Reconcile` in machineset_controller.go, which remediates first and then calls `syncReplicas`.
 */
export class MachineSetRun {
  readonly counted: readonly Machine[];
  readonly isPaused: boolean;
  readonly remediation: Remediation;
  created = 0;
  private availableAtStart: number | undefined;
  private order: string | undefined;
  private readonly cuts: Cut[] = [];
  private readonly rankings = new Map<Policy, Ranked[]>();
  private moves = new Map<Machine, 'moved' | 'deleted'>();
  /** One way in which the ties can fall, for the counts that the MachineDeployment sees. */
  private readonly gone: Set<Machine>;

  constructor(
    private readonly world: WorkerWorld,
    readonly set: MachineSet,
    deploymentReplicas?: number,
  ) {
    const machines = machinesOfSet(world.snapshot, set);
    this.order = set.order;
    this.counted = world.rules.countsDeleting ? machines : machines.filter((machine) => !isDeleting(machine));
    this.isPaused = !world.isResumed && pauseOf(world.snapshot, set) !== undefined;
    const remediates = !this.isPaused && !this.failsEarly() && !isDeleting(set);
    this.remediation = remediates ? remediationOf(world, set, machines, deploymentReplicas) : NO_REMEDIATION;
    this.gone = new Set(this.remediation.certain);
  }

  get policy(): Policy {
    return toPolicy(this.order) ?? 'Random';
  }

  get stall(): Stall | undefined {
    if (this.world.isResumed) return undefined;
    if (toPolicy(this.order) === undefined) return this.failsEarly() ?? 'unknown-order';
    return this.failsEarly() ?? (isMoveRefused(this.world, this.set) ? 'move-refused' : undefined);
  }

  get hasSelected(): boolean {
    return this.cuts.length > 0;
  }

  get deletedCount(): number {
    return this.gone.size;
  }

  /** The set's `status.replicas`. */
  get have(): number {
    return this.counted.length + this.created - (this.world.rules.countsDeleting ? 0 : this.gone.size);
  }

  /** The set's `status.availableReplicas`. Upstream: `setReplicas`. */
  get available(): number {
    const {rules, traitsOf} = this.world;
    if (rules.deletingStaysAvailable) return this.set.availableReplicas[rules.conditions];
    const isAvailable = (machine: Machine): boolean => traitsOf(machine).isAvailable;
    this.availableAtStart ??= countWhere(this.counted, isAvailable);
    return this.availableAtStart - countWhere([...this.gone], isAvailable);
  }

  /**
   * One pass. False if the controller does not run, so that the set's status stays as it was.
   * Upstream: `syncReplicas`, or `reconcileDelete` for a set that is being deleted.
   */
  reconcile(replicas: number, order: string | undefined, mayCreate: boolean): boolean {
    this.order = order;
    if (this.isPaused || this.stall) return false;
    const {rules} = this.world;
    if (isDeleting(this.set)) {
      this.select(Infinity);
      return true;
    }
    // Too few: `createMachines`. Too many: `startMoveMachines` or `deleteMachines`.
    if (mayCreate) this.created += Math.max(replicas - this.have, 0);
    const surplus = this.counted.length + this.created - replicas - countUnacknowledged(this.set, this.counted, rules);
    if (moveTarget(this.set, rules)) this.moves = spendSurplusOnMoves(this.ranking(), surplus, this.world);
    else if (surplus > (this.cuts.at(-1)?.surplus ?? 0)) this.select(surplus);
    return true;
  }

  /** Every counted Machine, in the controller's order. */
  placings(): Placing[] {
    const {certain, open, openCount} = this.remediation;
    const ranking = this.ranking();
    const deepest = Math.max(...this.cuts.map(({surplus}) => surplus));
    const isCalm = certain.size + open.size + this.moves.size === 0;
    // For each place, how many Machines ahead of it may or may not be remediated.
    const openAhead = [0];
    if (open.size > 0)
      ranking.forEach(({machine}, index) => openAhead.push((openAhead[index] ?? 0) + Number(open.has(machine))));

    return ranking.map((ranked): Placing => {
      const {machine, tier, score, earliest} = ranked;
      if (isCalm && earliest >= deepest)
        return {machine, tier, score, earliest, latest: ranked.latest, outcome: 'kept', isSelected: false};
      // A Machine that is remediated after all jumps to the top, and pushes back those that were ahead of it.
      const openBehind = open.size - (openAhead[earliest] ?? 0) - Number(open.has(machine));
      const latest = Math.min(ranked.latest + Math.min(openCount, openBehind), ranking.length - 1);
      const mayBeSelected = this.cuts.some((cut) => earliest + this.createdAhead(ranked, cut).least < cut.surplus);
      const isSureToBe = this.cuts.some((cut) => latest + this.createdAhead(ranked, cut).most < cut.surplus);

      let outcome: SetOutcome = this.moves.get(machine) ?? 'kept';
      if (isSureToBe || certain.has(machine)) outcome = 'deleted';
      else if (mayBeSelected || open.has(machine)) outcome = 'maybe-deleted';
      const isSelected = mayBeSelected && !certain.has(machine) && !isDeleting(machine);
      return {machine, tier, score, earliest, latest: ranked.latest, outcome, isSelected};
    });
  }

  /** Takes the first `surplus` of the ranking. Upstream: `deleteMachines`. */
  private select(surplus: number): void {
    const cut = {surplus, created: this.created};
    this.cuts.push(cut);
    this.ranking()
      .slice(0, surplus)
      .forEach((ranked, place) => {
        if (place + this.createdAhead(ranked, cut).least < surplus && !isDeleting(ranked.machine))
          this.gone.add(ranked.machine);
      });
  }

  /** A Machine created in this step has no Node, and an unknown place among the unhealthy ones. */
  private createdAhead({score}: Ranked, {created}: Cut): {least: number; most: number} {
    if (created === 0) return NONE_AHEAD;
    const {unhealthy} = scoresFor(this.scoring());
    const isUnhealthy = this.world.rules.unhealthySigns.includes('no-node');
    return {least: isUnhealthy && score < unhealthy ? created : 0, most: score <= unhealthy ? created : 0};
  }

  private ranking(): Ranked[] {
    return remember(this.rankings, this.policy, () => rank(this.counted, this.scoring(), this.remediation.certain));
  }

  private scoring(): Scoring {
    const {rules, traitsOf, snapshot} = this.world;
    return {rules, traitsOf, policy: this.policy, now: snapshot.now};
  }

  /** Upstream: `Reconcile` fails to get the Cluster, or `getAndAdoptMachinesForMachineSet` to convert the selector. */
  private failsEarly(): Stall | undefined {
    const {snapshot, isResumed} = this.world;
    if (isResumed) return undefined;
    if (snapshot.isKnownMissing(CLUSTER, this.set.namespace, this.set.clusterName)) return 'cluster-missing';
    return this.set.selector.hasUnsupportedExpression ? 'unsupported-selector' : undefined;
  }
}
