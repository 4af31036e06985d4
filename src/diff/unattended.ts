/** What a change lets a health check or a clock take, by comparing what is coming before it and after it. */

import type {ConditionTest, HealthCheck} from '../controllers/health/objects.js';
import {needsNode} from '../controllers/health/tests.js';
import type {RawObject} from '../model/decode/decoder.js';
import {withFate} from '../model/fates.js';
import {finding} from '../model/findings.js';
import {describeEdited, keyOf, unknownEffect} from '../model/manifest-change.js';
import type {ApiObject} from '../model/objects.js';
import {isSoon, type Prospect, soonestFirst, STATES} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import {completed} from '../plan/plan.js';
import {describeProspect, outlookOf, prospectsOf} from '../plan/prospects.js';
import {createDecoder} from '../read/objects/snapshot-of.js';
import {uniqueBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {isEqual} from '../util/json.js';
import {MalformedObject} from '../util/schema.js';
import {causeOf} from './causes.js';
import type {ChangePlan} from './change-plan.js';
import {effectsOfType, type Touched} from './effects.js';
import {refated} from './plan-touched.js';

/** The checks as the change leaves them, and the keys of those that it removes or replaces. */
export function changedChecks(touched: readonly Touched[]): {added: ApiObject[]; keys: Set<string>} {
  const decoder = createDecoder();
  const effects = uniqueBy(
    touched.flatMap((one) => effectsOfType(one, 'health-check')),
    ({id}) => keyOf(id),
  );
  const added = effects.flatMap(({raw, edit}) => {
    try {
      return raw ? decoder.decode(raw as RawObject) : [];
    } catch (error) {
      if (!(error instanceof MalformedObject)) throw error;
      throw new UserError(
        `The health check in ${describeEdited(edit)} is not valid: ${error.message}.`,
        'Correct the manifest.',
      );
    }
  });
  return {added, keys: new Set(effects.map(({id}) => keyOf(id)))};
}

/** A Machine does not show every condition of its Node, so there is no telling whom a new test of such a one takes. */
export function withBlindChecks(touched: Touched, present: Snapshot, proposed: Snapshot): Touched {
  const {group} = touched;
  const blind = effectsOfType(touched, 'health-check').flatMap(({id, edit}) => {
    const [before, after] = [present, proposed].map((snapshot) => snapshot.get<HealthCheck>(id, id.namespace, id.name));

    const isQuiet =
      before?.reported !== undefined &&
      before.reported.healthy === before.reported.expected &&
      isEqual(before.selector, after?.selector);
    const isKnown = ({type, status}: ConditionTest): boolean =>
      isQuiet && before.ofNode.some((one) => one.type === type && one.status === status);
    const cause = `${describeEdited(edit)} tests a condition that only the Nodes show.`;
    return after?.ofNode.some((test) => needsNode(test, group) && !isKnown(test))
      ? unknownEffect(edit, cause, edit.differences)
      : [];
  });
  return {...touched, effects: [...touched.effects, ...blind]};
}

export function withNewProspects(plan: ChangePlan, {group, effects}: Touched, present: Snapshot): ChangePlan {
  const {now} = present;
  const before = prospectsOf(present, group);
  const isNew = ({machine, state, time = now}: Prospect): boolean => {
    const old = before.get(machine.uid);
    return (
      state !== 'held' &&
      (!old || STATES.indexOf(state) < STATES.indexOf(old.state) || Math.max(time, now) < (old.time ?? now))
    );
  };
  const fresh = withFate(plan.machines, 'keep', 'maybe').flatMap(({upcoming}) =>
    upcoming && upcoming.cause !== 'upgrade' && isNew(upcoming) ? upcoming : [],
  );
  const edit = (effects.find(({type}) => type === 'health-check') ?? effects[0])?.edit;
  if (fresh.length === 0 || !edit) return plan;
  const soon = new Map(fresh.filter((one) => isSoon(one, now)).map((one) => [one.machine.uid, one]));
  const machines = refated(plan, ({uid}) => {
    const prospect = soon.get(uid);
    const fate = prospect?.state === 'due' ? 'delete' : prospect?.state === 'queued' ? 'later' : 'maybe';
    return (
      prospect && {
        fate,
        goesAnyway: false,
        reason: prospect.cause === 'health-check' ? 'remediation' : 'outdated',
        explanation: describeProspect(prospect, now),
      }
    );
  });
  const [first] = fresh.sort(soonestFirst(now));
  const message = `After this change, ${first?.machine.name ?? ''} ${first ? outlookOf(first, now) : ''}.`;
  return completed({
    ...plan,
    machines,
    state: {...plan.state, mayLoseMore: plan.state.mayLoseMore || soon.size > 0},
    findings: [
      ...plan.findings,
      finding('warning', 'upcoming', message, {machines: fresh.map(({machine}) => machine)}),
    ],
    causes: [...plan.causes, ...(soon.size > 0 ? [causeOf(edit, 'unattended', null, first?.why ?? '')] : [])],
  });
}
