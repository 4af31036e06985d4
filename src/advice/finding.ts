import {type Finding, FINDING_CODES, type FindingCode, SEVERITIES, type Severity} from '../model/findings.js';
import type {Machine} from '../model/objects.js';
import type {Gap} from '../model/reading.js';
import {namesOf} from '../util/collections.js';

interface Extras {
  readonly machines?: readonly Pick<Machine, 'name'>[];
  readonly fix?: string | null;
}

export function finding(
  severity: Severity,
  code: FindingCode,
  message: string,
  {machines = [], fix = null}: Extras = {},
): Finding {
  return {code, severity, message, machines: namesOf(machines), fix};
}

export function notChecked(what: string, gap: Gap, extras?: Extras): Finding {
  return finding('info', 'not-checked', `Could not check ${what}: ${gap.cause}. ${gap.remedy}`, extras);
}

export function gravestFirst(a: Finding, b: Finding): number {
  const gravity = SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);
  return gravity || FINDING_CODES.indexOf(a.code) - FINDING_CODES.indexOf(b.code);
}
