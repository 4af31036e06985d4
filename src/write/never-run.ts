/** A write says so if it rests on a program whose rules were only read. docs/recordings.md has the table of those. */

import {controllerOf} from '../controllers/registry.js';
import {type Finding, finding} from '../model/findings.js';
import {isDeleting, type Machine} from '../model/objects.js';
import {quorumOf} from '../owners/ownership.js';
import {completed, type Plan} from '../plan/plan.js';
import {listed} from '../util/words.js';

/** One line for a group. It is an error where a quorum rests on such a program, and then the guards refuse. */
export function neverRunFindings({snapshot, group, ownership}: Plan, deleted: readonly Machine[]): Finding[] {
  const living = deleted.filter((machine) => !isDeleting(machine));
  const ofQuorum = living.length > 0 ? quorumOf(snapshot, group, living)?.neverRun : undefined;
  const others = [controllerOf(group), ...ownership.chain].flatMap(({neverRun}) => neverRun ?? []);
  const programs = [...new Set([ofQuorum ?? [], others].flat())];
  if (programs.length === 0) return [];
  const message = `${ofQuorum ? 'The quorum' : 'This plan'} rests on ${listed(programs)}, which the plugin's tests have never run.`;
  return [finding(ofQuorum ? 'error' : 'info', 'never-run', message)];
}

export function withNeverRun(plan: Plan, deleted: readonly Machine[]): Plan {
  const found = neverRunFindings(plan, deleted);
  return found.length > 0 ? completed({...plan, findings: [...plan.findings, ...found]}) : plan;
}
