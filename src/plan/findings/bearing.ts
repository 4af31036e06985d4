/** Which of a Plan's findings bear on what was asked. The JSON, the gates and the guards see all of them. */

import {withFate} from '../../model/fates.js';
import type {Finding, FindingCode} from '../../model/findings.js';
import type {Plan} from '../plan.js';

/** These say what a key on a Machine would do at another time, or fails to do. */
const OF_KEYS: readonly FindingCode[] = ['mark-is-label', 'mark-key-ignored', 'unused-mark'];

export function findingsThatBear({findings, machines, subject, focus}: Plan): Finding[] {
  const bypassed = new Set(findings.flatMap((one) => (one.code === 'mark-bypassed' ? one.machines : [])));
  const concerned = new Set([...withFate(machines, 'delete', 'maybe').map(({name}) => name), focus?.machine.name]);
  return findings.filter(({code, machines: names}) => {
    if (code === 'unused-mark' && names.every((name) => bypassed.has(name))) return false;
    return subject === 'count' || !OF_KEYS.includes(code) || names.some((name) => concerned.has(name));
  });
}
