import type {Machine} from '../../model/objects.js';
import {CONTROL_PLANE_RULES} from '../../rules/control-plane/rules.js';
import type {Timeline} from '../../rules/release/timeline.js';
import {WORKER_RULES} from '../../rules/workers/rules.js';
import type {Subject} from '../subject.js';
import {FATES} from '../types.js';
import {pendingControlPlane, predictControlPlane} from './control-plane.js';
import {mergeReleases, type Prediction} from './prediction.js';
import {predictProvider} from './unranked.js';
import {pendingWorkers, predictWorkers} from './workers.js';

/** What the controllers would do, under every rule set that may be in force. */
export function predict(subject: Subject): Prediction {
  const {group, release} = subject;
  const across = <Rules extends object>(timeline: Timeline<Rules>, under: (rules: Rules) => Prediction): Prediction =>
    mergeReleases(timeline.during(release.range).map(({since, rules}) => ({since, prediction: under(rules)})));

  switch (group.kind) {
    case 'KubeadmControlPlane':
      return across(CONTROL_PLANE_RULES, (rules) => predictControlPlane({...subject, group}, rules));
    case 'MachineSet':
      return across(WORKER_RULES, (rules) => predictWorkers({...subject, group}, rules));
    case 'MachineDeployment': {
      const merged = across(WORKER_RULES, (rules) => predictWorkers({...subject, group}, rules));
      return {...merged, entries: merged.entries.toSorted((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate))};
    }
    default:
      return predictProvider(subject);
  }
}

/** The Machines at risk at `subject.desired`. With the count in force, that is a surplus which exists already. */
export function pendingCandidates(subject: Subject): Machine[] {
  const {group, release} = subject;
  let machines: Machine[] = [];
  if (group.kind === 'KubeadmControlPlane') {
    machines = CONTROL_PLANE_RULES.during(release.range).flatMap(({rules}) =>
      pendingControlPlane({...subject, group}, rules),
    );
  } else if (group.kind === 'MachineSet' || group.kind === 'MachineDeployment') {
    machines = WORKER_RULES.during(release.range).flatMap(({rules}) => pendingWorkers({...subject, group}, rules));
  }
  return [...new Set(machines)];
}
