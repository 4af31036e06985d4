/** From the runs of MachineSets to a Prediction. A MachineDeployment's prediction is made of the same parts. */
import type {Victims} from '../../../model/fates.js';
import type {Finding} from '../../../model/findings.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import {pauseOf} from '../../annotations.js';
import {pausedFinding, stalledFinding} from '../../findings.js';
import {type Entry, PLAIN_PREDICTION, type Prediction, type ScaleDown, victimsIn} from '../../prediction.js';
import {STALL_WORDS} from './findings.js';
import type {MachineSetRun} from './reconcile.js';

export interface WorkerResult {
  readonly prediction: Prediction;
  readonly runs: readonly MachineSetRun[];
  /** Set if something other than a pause or a stalled set keeps the group from scaling. */
  readonly hold?: ((victims: Victims) => Finding) | undefined;
}

export function predictionOf(entries: readonly Entry[], runs: readonly MachineSetRun[]): Omit<Prediction, 'findings'> {
  return {
    entries,
    ...PLAIN_PREDICTION,
    awaitsRemediation: runs.some(
      ({remediation, isPaused, stall}) => remediation.flagged.length > 0 && !isPaused && !stall,
    ),
    isTie: entries.some(({fate}) => fate === 'maybe'),
    isApproximate: runs.some(({remediation: {doubt}}) => doubt !== undefined && doubt !== 'same-age'),
  };
}

/** Adds what stops the controllers, if anything does, and who goes once they run again. */
export function withStops(
  {snapshot, group}: ScaleDown,
  {prediction, runs, hold}: WorkerResult,
  resume: () => WorkerResult,
): Prediction {
  const isGroupPaused = pauseOf(snapshot, group) !== undefined;
  const stopped = runs.filter((run) => run.counted.length > 0 && (run.isPaused || run.stall));
  if (!isGroupPaused && !hold && stopped.length === 0) return prediction;

  const findings = (victims: Victims): Finding[] => [
    ...(isGroupPaused ? [pausedFinding(snapshot, group, victims)] : []),
    ...(hold ? [hold(victims)] : []),
    ...stopped.flatMap(({set, stall, isPaused}) => {
      if (!isPaused && stall) return [stalledFinding(set, STALL_WORDS[stall], victims)];
      return isGroupPaused ? [] : [pausedFinding(snapshot, set, victims)];
    }),
  ];
  const isPaused = isGroupPaused || hold !== undefined || stopped.some((run) => run.isPaused);
  return {...prediction, stop: {isPaused, victims: victimsIn(resume().prediction.entries), findings}};
}

/** The Machines that a surplus takes, or may. */
export function selectedIn(runs: readonly MachineSetRun[]): Machine[] {
  return runs
    .filter((run) => run.hasSelected && !isDeleting(run.set))
    .flatMap((run) => run.placings().filter(({isSelected}) => isSelected))
    .map(({machine}) => machine);
}
