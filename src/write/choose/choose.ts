import {whyMarksAreIgnored} from '../../controllers/groups.js';
import {machinesWith} from '../../controllers/prediction.js';
import type {Forecaster} from '../../drain/forecaster.js';
import {withFate} from '../../model/fates.js';
import {targetName} from '../../model/kinds.js';
import {type Group, type Machine, uidsOf} from '../../model/objects.js';
import {type LabelSelector, selects} from '../../model/selector.js';
import type {Snapshot} from '../../model/snapshot.js';
import {argumentFor} from '../../model/suggestions.js';
import {isCalled, type MachineWord} from '../../model/targets.js';
import {checkLabels, labelsOf, NODE_LABEL_HINT} from '../../plan/labels.js';
import {type ChosenMachine, planGroup} from '../../plan/plan-group.js';
import {type Plan, surplusIn} from '../../plan/plan.js';
import {nearest} from '../../plan/targets/resolve.js';
import {EXIT, UserError} from '../../util/errors.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {edited, editsFor} from '../mark/annotations.js';
import {asNamed, whyByMarks, withoutRanking} from '../remove/hold.js';
import type {RemovalRequest} from '../remove/types.js';
import {Chooser} from './chooser.js';

export interface ChoiceRequest extends Partial<Pick<RemovalRequest, 'labels' | 'noScale' | 'deletionRefusal'>> {
  readonly replicas: number;
  readonly balanceBy: readonly string[];
  readonly keep: readonly MachineWord[];
  readonly keepSelector: LabelSelector | undefined;
}

export interface MachineChoice {
  readonly picks: readonly ChosenMachine[];
  /** As if the picks were marked. */
  readonly plan: Plan;
}

/** Each round adds the Machines that the controller would take in the place of a pick. */
const MAX_ROUNDS = 6;
/** Each candidate's drain is forecast by itself, which is not cheap. */
const MAX_FORECASTS = 200;

export function hasPreferences({balanceBy, keep, keepSelector}: Omit<ChoiceRequest, 'replicas'>): boolean {
  return balanceBy.length + keep.length > 0 || keepSelector !== undefined;
}

/** Without preferences, this is the controller's own choice with any tie closed. */
export function chooseMachines(
  snapshot: Snapshot,
  group: Group,
  request: ChoiceRequest,
  forecaster?: Forecaster,
): MachineChoice {
  const {replicas, balanceBy} = request;
  const asItIs = planGroup(snapshot, group, {replicas});
  if (asItIs.certainty === 'unknown')
    throw refusal(
      `The provider of ${targetName(group)} picks what goes, so the plugin cannot choose for it.`,
      "See the provider's manual.",
    );
  const ranking = machinesWith(asItIs.machines, 'delete', 'maybe', 'later', 'keep');
  // A rollout's surge makes the Machines more than the count.
  const count = asItIs.state.isRollingOut ? asItIs.loss.atMost : surplusIn(asItIs);
  checkLabels(snapshot, `of ${targetName(group)}`, ranking, balanceBy);
  const kept = keptAmong(snapshot, group, ranking, request);
  if (kept.size > ranking.length - count)
    throw refusal(
      `${counted(kept.size, 'Machine')} are to be kept (${listed([...kept])}), but only ${ranking.length - count} stay.`,
      'Keep fewer, or raise --replicas.',
    );

  const planWith = (picks: readonly ChosenMachine[]): Plan => {
    const named = picks.map(({machine}) => machine);
    const edits = whyMarksAreIgnored(group) ? [] : editsFor(snapshot, named, {operation: 'mark'});
    const marked = edits.map((edit) => edited(edit, 'selected'));
    const canHold = !whyByMarks(snapshot, {group, named, count: {from: group.replicas, to: replicas}}, request);
    const plan = planGroup(snapshot.assuming(canHold ? marked.map(asNamed) : marked), group, {
      replicas,
      chosen: picks,
      labels: [...balanceBy, ...(request.labels ?? [])],
    });
    return canHold ? withoutRanking(plan) : plan;
  };
  if (!hasPreferences(request)) {
    const own = new Map(asItIs.machines.map(({uid, explanation}) => [uid, explanation]));
    const picks = ranking.slice(0, count).map((machine): ChosenMachine => ({
      machine,
      reason: 'policy',
      explanation: `the controller's own choice: ${own.get(machine.uid) ?? ''}`,
    }));
    return {picks, plan: planWith(picks)};
  }

  const chooser = new Chooser(
    ranking,
    asItIs,
    balanceBy,
    ranking.length <= MAX_FORECASTS ? forecaster : undefined,
    forecaster,
  );
  const forced = new Set(
    ranking.filter(
      (machine) =>
        chooser.planned.get(machine.uid)?.reason === 'remediation' &&
        chooser.planned.get(machine.uid)?.fate === 'delete',
    ),
  );
  for (let round = 1; ; round++) {
    const picks = chooser.pick(count, forced, kept);
    const plan = planWith(picks);
    const [picked, going] = [
      new Set(picks.map(({machine}) => machine)),
      uidsOf(withFate(plan.machines, 'delete', 'maybe')),
    ];
    const intruders = ranking.filter((machine) => going.has(machine.uid) && !picked.has(machine));
    const doomed = intruders.filter((machine) => kept.has(machine));
    if (doomed.length > 0) {
      const why = doomed.map(({name, uid}) => `${name} (${chooser.planned.get(uid)?.reason ?? ''})`);
      throw refusal(
        `${listedWith(why, 'is', 'are')} to be kept, but the controller would or might take that whatever else is marked.`,
        'Unmark or repair it first, or do not keep it.',
      );
    }
    if (round === MAX_ROUNDS || intruders.every((machine) => forced.has(machine))) return {picks, plan};
    for (const machine of intruders) forced.add(machine);
  }
}

function refusal(problem: string, nextStep: string): UserError {
  return new UserError(problem, nextStep, EXIT.refused);
}

/** A name that matches nothing would protect nothing. */
function keptAmong(
  snapshot: Snapshot,
  group: Group,
  machines: readonly Machine[],
  {keep, keepSelector}: ChoiceRequest,
): Set<Machine> {
  const named = keep.flatMap((word) => {
    const matches = machines.filter((machine) => isCalled(snapshot, machine, word));
    if (matches.length > 0) return matches;
    throw new UserError(
      `--keep names "${word.typed}", which is not a Machine of ${targetName(group)}, or is being deleted.`,
      `Nearest: ${nearest(word.name, machines.map(argumentFor)).join(', ')}`,
    );
  });
  const selected = keepSelector ? machines.filter((machine) => selects(keepSelector, labelsOf(snapshot, machine))) : [];
  if (keepSelector && selected.length === 0)
    throw new UserError(
      `--keep-selector matches no Machine of ${targetName(group)}.`,
      `Check it against their labels, which -L shows. ${NODE_LABEL_HINT}`,
    );
  return new Set([...named, ...selected]);
}
