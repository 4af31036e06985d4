/** What `remove` and `replace` begin and end with. */

import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {RemovalResult} from '../operations/removal/removal-result.js';
import {API_VERSION, type Plan} from '../plan/types.js';
import {Journal} from './journal.js';
import {namespaceOfResult, type Session} from './session.js';
import type {Outcome, RunHooks} from './step.js';

export function openJournal(
  snapshot: Snapshot,
  named: readonly Machine[],
  gone: readonly string[],
  plans: readonly Plan[],
  {onWrite}: RunHooks,
): Journal {
  const journal = new Journal(onWrite);
  for (const {uid, drain} of plans.flatMap(({machines}) => machines)) if (drain) journal.forecasts.set(uid, drain);
  for (const name of gone) journal.progress.set(name, {name, uid: null, state: 'gone', phase: null, heldBy: null});
  journal.observe(snapshot, named);
  return journal;
}

export function resultOf(
  session: Session,
  snapshot: Snapshot,
  named: readonly Machine[],
  journal: Journal,
  {verdict, message, refusals = []}: Outcome,
): Omit<RemovalResult, 'plans' | 'next'> {
  return {
    apiVersion: API_VERSION,
    kind: 'RemovalResult',
    dryRun: session.dryRun,
    connection: snapshot.origin.description,
    namespace: namespaceOfResult(session, named),
    verdict,
    message,
    refusals,
    writes: journal.writes,
    machines: [...journal.progress.values()],
  };
}
