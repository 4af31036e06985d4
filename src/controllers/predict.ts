import {FATES} from '../model/fates.js';
import type {Machine} from '../model/objects.js';
import {pendingControlPlane, predictControlPlane} from './common/control-plane/predict.js';
import {mergeReleases, type Prediction} from './common/prediction.js';
import type {Timeline} from './common/release/timeline.js';
import type {ScaleDown} from './common/scale-down.js';
import {predictProvider} from './common/unranked.js';
import {WORKER_RULES} from './common/workers/rules.js';
import {KUBEADM_RULES} from './kubeadm/rules.js';
import {pendingWorkers, predictWorkers} from './machine-deployment/predict.js';

/** What the controllers would do, under every rule set that may be in force. */
export function predict(scaleDown: ScaleDown): Prediction {
  const {group, release} = scaleDown;
  const across = <Rules extends object>(timeline: Timeline<Rules>, under: (rules: Rules) => Prediction): Prediction =>
    mergeReleases(timeline.during(release.range).map(({since, rules}) => ({since, prediction: under(rules)})));

  switch (group.kind) {
    case 'KubeadmControlPlane':
      return across(KUBEADM_RULES, (rules) => predictControlPlane({...scaleDown, group}, rules));
    case 'MachineSet':
      return across(WORKER_RULES, (rules) => predictWorkers({...scaleDown, group}, rules));
    case 'MachineDeployment': {
      const merged = across(WORKER_RULES, (rules) => predictWorkers({...scaleDown, group}, rules));
      return {...merged, entries: merged.entries.toSorted((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate))};
    }
    default:
      return predictProvider(scaleDown);
  }
}

/** The Machines at risk at `scaleDown.desired`. With the count in force, that is a surplus which exists already. */
export function pendingCandidates(scaleDown: ScaleDown): Machine[] {
  const {group, release} = scaleDown;
  let machines: Machine[] = [];
  if (group.kind === 'KubeadmControlPlane') {
    machines = KUBEADM_RULES.during(release.range).flatMap(({rules}) =>
      pendingControlPlane({...scaleDown, group}, rules),
    );
  } else if (group.kind === 'MachineSet' || group.kind === 'MachineDeployment') {
    machines = WORKER_RULES.during(release.range).flatMap(({rules}) => pendingWorkers({...scaleDown, group}, rules));
  }
  return [...new Set(machines)];
}
