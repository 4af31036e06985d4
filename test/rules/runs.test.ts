/** Scale-downs that a running controller carried out once. A tie fell one way, and a health check may have held it up. */

import {describe, expect, test} from '@jest/globals';
import {recordedFates, recordedTarget, recordingsIn} from '../support/data.js';
import {codes, named, planIn, snapshotFrom} from '../support/planning.js';

const RUNS = recordingsIn('runs');
const HELD = ['preflight-blocked', 'paused', 'stalled'];

/** The script that stood in for the Machine controller did not report a lost host, as the real one does. */
function withReports(objects) {
  const hosts = objects.filter(({kind}) => kind === 'HostMachine').map(({metadata}) => metadata.name);
  const lost = {type: 'InfrastructureReady', status: 'False', reason: 'Deleted'};
  return objects.map((one) =>
    one.kind === 'Machine' && hosts.length > 0 && !hosts.includes(one.metadata.name)
      ? {...one, status: {...one.status, conditions: [...(one.status.conditions ?? []), lost]}}
      : one,
  );
}

const planOf = (recorded, objects = recorded.objects, release?) =>
  planIn(snapshotFrom(objects, {now: recorded.now, namespace: recorded.target.namespace}), {
    target: recordedTarget(recorded),
    replicas: recorded.replicas,
    release,
  });
const wentIn = ({observed, outcomes}) => observed ?? outcomes[0];
const isHeld = (plan) => codes(plan).some((code) => HELD.includes(code));
/** It names a cause for which the deletions may stop half way. */
const mayStop = (plan) =>
  isHeld(plan) ||
  plan.findings.some(
    ({code, severity}) =>
      `${severity} ${code}` === 'error deletion-held' || `${severity} ${code}` === 'warning quorum-lost',
  );
const having = (plan, ...fates) => fates.flatMap((fate) => named(plan, fate));

function contradictions(recorded, plan) {
  const went = wentIn(recorded);
  // The run went on once the Machine that it had to wait for was gone.
  const isSureToWait = isHeld(plan) && !having(plan, 'deleting').length && !codes(plan).includes('remediation-pending');
  return [
    ...went.filter((name) => !having(plan, 'delete', 'maybe', 'later').includes(name)).map((name) => `${name} went`),
    ...(mayStop(plan) ? [] : named(plan, 'delete').filter((name) => !went.includes(name))).map(
      (name) => `${name} stayed`,
    ),
    ...(isSureToWait && went.length > 0 ? ['it was not held up'] : []),
  ];
}

describe.each(Object.entries(RUNS))('%s', (_, cases) => {
  const answers = cases
    .map((one) => ({...one, objects: withReports(one.objects)}))
    .map((recorded) => ({id: recorded.id, recorded, plan: planOf(recorded, recorded.objects, recorded.capiVersion)}));

  test.each(answers)('$id', ({recorded, plan}) => {
    expect(contradictions(recorded, plan)).toEqual([]);
    if (recorded.observed && plan.certainty !== 'approximate' && !isHeld(plan)) {
      const {always, sometimes} = recordedFates(recorded);
      expect([named(plan, 'delete'), named(plan, 'maybe')]).toEqual([always, sometimes]);
    }
  });

  test.each(answers)('$id, from the usual dump and with no release', ({recorded}) => {
    const usual = recorded.objects.filter(({kind}) =>
      /^(Cluster|Machine(Deployment|Set)?|\w+ControlPlane)$/.test(kind),
    );
    expect(contradictions(recorded, planOf(recorded, usual))).toEqual([]);
  });

  test('doubt is no way out', () => {
    // Who goes during an in-place update depends on how fast each Machine is updated.
    const fates = answers
      .filter(({recorded}) => !recorded.tags?.includes('in-place'))
      .flatMap(({recorded, plan}) => wentIn(recorded).map((name) => named(plan, 'delete').includes(name)));

    expect(fates.filter(Boolean).length / fates.length).toBeGreaterThan(0.6);
  });
});
