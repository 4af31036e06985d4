import {describeVictims} from '../advice/victims.js';
import {withFate} from '../model/fates.js';
import type {Plan} from './types.js';

/** Who would go and why, leaving out the Machines with these uids. Empty if nobody would. */
export function describeGoing({machines}: Plan, except: ReadonlySet<string> = new Set()): string {
  const others = machines.filter(({uid}) => !except.has(uid));
  const sure = withFate(others, 'delete').map(({name, reason}) => `${name} (${reason})`);
  return describeVictims({sure, possible: withFate(others, 'maybe')});
}
