/** What a KubeadmControlPlane deletes without being asked. */

import * as v from 'valibot';
import {ANNOTATION} from '../../../model/keys.js';
import {targetName} from '../../../model/kinds.js';
import {hasAnnotation, type Machine, uidsOf} from '../../../model/objects.js';
import {type Prospect, weakened} from '../../../model/prospects.js';
import {countWhere} from '../../../util/collections.js';
import {readStored, time} from '../../../util/schema.js';
import {DAY, formatTime} from '../../../util/time.js';
import {counted} from '../../../util/words.js';
import {pauseOf, pauseSuggestion} from '../../annotations.js';
import type {Unattended} from '../../controller.js';
import {memberProblem} from '../../quorum.js';
import {scheduledByTime} from '../rollout-triggers.js';
import {componentsOf} from './health.js';
import {membersOf} from './membership.js';
import type {KubeadmControlPlane} from './objects.js';
import {KUBEADM_RULES} from './rules.js';

const lastRemediation = v.object({timestamp: time, retryCount: v.optional(v.number(), 0)});

/** A member that took another's place is not remediated at once in its turn. Upstream: `checkRetryLimits`. */
function notBefore({retries}: KubeadmControlPlane, machine: Machine): number {
  const {timestamp, retryCount = 0} = readStored(lastRemediation, machine.annotations[ANNOTATION.remediationFor]) ?? {};
  if (timestamp === undefined) return 0;
  return (
    timestamp + (retryCount >= retries.most ? retries.forgottenAfter : Math.min(retries.period, retries.forgottenAfter))
  );
}

export const KUBEADM_UNATTENDED: Unattended<KubeadmControlPlane> = {
  // Upstream: `reconcileUnhealthyMachines`.
  remediate: ({snapshot, group}, failing) => {
    const members = membersOf(snapshot, group);
    const uids = uidsOf(failing.map(({machine}) => machine));
    const held = pauseOf(snapshot, group)
      ? `${targetName(group)} or its Cluster is paused`
      : members.length === 1
        ? 'the only member is never remediated'
        : undefined;
    const ailing = members.find(
      (member) => !uids.has(member.uid) && memberProblem(member, members, componentsOf(group)),
    );
    const wanted = snapshot.clusterOf(group)?.topology?.version ?? group.version;
    const doubt = [
      countWhere(failing, ({state}) => state !== 'held') > 1 &&
        'members go one at a time, and only while etcd keeps its quorum',
      ailing && `it waits while ${ailing.name} is not healthy`,
      hasAnnotation(group, ANNOTATION.remediationInProgress) && 'another remediation is under way',
      wanted !== group.version && 'it waits for the upgrade to begin',
    ].find((why) => typeof why === 'string');
    return failing.map((prospect) => {
      const {time = 0, prevention = pauseSuggestion(group)} = prospect;
      const retry = notBefore(group, prospect.machine);
      // No timer is set for the end of that wait.
      const timed =
        retry > Math.max(time, snapshot.now)
          ? weakened(
              {...prospect, time: retry},
              'possible',
              'it has just replaced another member, so the limits on retries apply',
            )
          : prospect;
      return weakened(weakened({...timed, prevention}, 'possible', doubt), 'held', held);
    });
  },
  scheduled: ({snapshot, group, release}) => {
    const members = membersOf(snapshot, group);
    const {certificateWindowDays: days} = group;
    const renews = days && KUBEADM_RULES.rulesDuring(release.range).some(({checksCertificates}) => checksCertificates);
    const expiring = (renews ? members : []).flatMap((machine): Prospect[] => {
      const {certificatesExpireAt: end} = machine;
      if (end === undefined || !days) return [];
      const why = `its certificates expire at ${formatTime(end)}, and are renewed ${counted(days, 'day')} before`;
      return [{machine, cause: 'certificates', state: 'queued', time: end - days * DAY, why}];
    });
    return [...scheduledByTime(members, group.rolloutAfter, snapshot.now), ...expiring];
  },
};
