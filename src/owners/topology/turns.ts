/** The groups that a topology has yet to upgrade, and what each waits for. */

import {machinesOf, topologyEntryName} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {type Group, hasAnnotation, hasLabel} from '../../model/objects.js';
import {type Prospect, weakened} from '../../model/prospects.js';
import {Snapshot} from '../../model/snapshot.js';
import {listed} from '../../util/words.js';

export function awaitingUpgrade(group: Group, snapshot: Snapshot): Prospect[] {
  const cluster = snapshot.clusterOf(group);
  const {version, report} = cluster?.topology ?? {};
  if (
    !cluster?.topology ||
    !version ||
    !group.version ||
    group.version === version ||
    !hasLabel(group, LABEL.topologyOwned)
  )
    return [];
  const list = controllerOf(group).topology?.list;
  const entries = list ? cluster.topology[list] : [];
  const index = entries.findIndex(({name}) => name === topologyEntryName(group));
  const ahead = entries.slice(0, Math.max(index, 0)).filter(({isHeld}) => !isHeld);
  const atOnce = Number(cluster.annotations[ANNOTATION.upgradeConcurrency]) || 1;
  const wait =
    list &&
    `its group comes after ${listed(['the control plane', ...(ahead.length >= atOnce ? ahead.slice(0, ahead.length - atOnce + 1) : [])])}`;
  const held = [
    entries[index]?.isHeld && 'an annotation in the topology holds back its upgrade',
    hasAnnotation(cluster, ANNOTATION.paused) && 'the topology is paused',
  ].find((why) => typeof why === 'string');
  const doubt = [
    report?.reason === 'ReconcileFailed' && 'the topology has stalled',
    /Hook/.test(`${report?.reason ?? ''} ${report?.message ?? ''}`) && 'a lifecycle hook holds back the upgrade',
  ].find((why) => typeof why === 'string');
  return machinesOf(snapshot, group)
    .filter((machine) => machine.version !== version)
    .map((machine) => {
      const queued = {
        machine,
        cause: 'upgrade',
        state: 'queued',
        why: `the topology is upgrading to ${version}`,
        hold: wait,
        turn: index + 1,
      } as const;
      return weakened(weakened(queued, 'possible', doubt), 'held', held);
    });
}
