import {describeVictims, type Reason, withFate} from '../model/fates.js';
import type {Plan, PlannedMachine} from './plan.js';

const REASON_WORDS: Readonly<Record<Reason, string>> = {
  deleting: 'already being deleted',
  'group-deleting': 'its group is being deleted',
  remediation: 'failed its health check',
  marked: 'marked',
  updating: 'being updated in place',
  unhealthy: 'unhealthy',
  'name-order': 'first by name',
  oldest: 'oldest',
  newest: 'newest',
  'age-saturated': 'too old to be ranked by age',
  'future-dated': 'its creation time is in the future',
  moved: 'moving to another MachineSet',
  'marked-outdated': 'marked and outdated',
  'outdated-unhealthy': 'outdated and unhealthy',
  outdated: 'outdated',
  'already-chosen': 'already chosen by the controller',
  'no-failure-domain': 'in no valid failure domain',
  'failure-domain': 'oldest in the fullest failure domain',
  named: 'named',
  replaced: 'to be replaced',
  'provider-decides': 'the provider decides',
  'not-checked': 'could not be ranked',
};

export function nameWithReason({name, reason}: Pick<PlannedMachine, 'name' | 'reason'>): string {
  return `${name} (${REASON_WORDS[reason]})`;
}

/** Who would go and why, leaving out the Machines with these uids. Empty if nobody would. */
export function describeGoing({machines}: Plan, except: ReadonlySet<string> = new Set()): string {
  const others = machines.filter(({uid}) => !except.has(uid));
  const sure = withFate(others, 'delete').map(nameWithReason);
  return describeVictims({sure, possible: withFate(others, 'maybe')});
}
