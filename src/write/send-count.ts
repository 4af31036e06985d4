import {hasStatus} from '../kube/api-errors.js';
import {type CountField, countPatch, type PatchOperation} from '../owners/count-field.js';
import {countFieldOf} from '../owners/ownership.js';
import {UserError} from '../util/errors.js';
import {valueAt} from '../util/json.js';
import {ForbiddenWrite, patch} from './guarded-write.js';
import {reread} from './observe.js';
import type {CountWrite} from './remove/types.js';
import type {Session} from './session.js';
import {rehearsing, Stop, type WriteRun} from './step.js';

/** The server will not take the new count, however often it is sent. */
export class RejectedCount extends UserError {}

/**
 * What ties a write to the very state that was read, so that it cannot land after the count has been there and back.
 * A generation ignores the status, but a Scale has none.
 */
export function versionTest({object: {generation, resourceVersion = ''}, subresource}: CountField): PatchOperation {
  return subresource || generation === undefined
    ? {op: 'test', path: '/metadata/resourceVersion', value: resourceVersion}
    : {op: 'test', path: '/metadata/generation', value: generation};
}

export function sendCount(session: Session, {field, count}: CountWrite): Promise<unknown> {
  if (!field) throw new Error('there is no count to write');
  const {object, subresource, path} = field;
  const version = session.dryRun === 'none' ? [versionTest(field)] : [];
  return patch(session, object, {
    type: 'json',
    value: [{op: 'test', path: '/metadata/uid', value: object.uid}, ...version, ...countPatch(field, count.to)],
    subresource,
    // A Scale leaves out a count of 0.
    isShownIn: (answer) => (valueAt(answer, ...path) ?? 0) === count.to,
  });
}

export function asRejection<Failure>(error: Failure): Failure | UserError {
  if (error instanceof ForbiddenWrite) return new RejectedCount(error.message, error.nextStep);
  if (!hasStatus(error, 400, 403, 422)) return error;
  return new RejectedCount(
    `The server rejected the new count: ${error.serverMessage}.`,
    'Ask whoever runs the webhook or policy.',
  );
}

/**
 * The test in the patch is of the count as it is now, also for a write whose turn comes later.
 * If the run `isResumed`, a count that has fallen since can be the earlier run's doing, which the next look judges.
 */
export async function rehearseCount(run: WriteRun, write: CountWrite, isResumed: boolean): Promise<void> {
  try {
    await sendCount(rehearsing(run.session), write);
  } catch (error) {
    if (!hasStatus(error, 422) || !write.field) throw asRejection(error);
    const snapshot = await reread(run, write);
    const group = snapshot.find(write.group);
    const field = group && countFieldOf(snapshot, group);
    if (field?.replicas === write.field.replicas) throw asRejection(error);
    if (isResumed && field && field.replicas < write.field.replicas)
      return rehearseCount(run, {...write, field}, isResumed);
    throw new Stop('refused', 'The count changed while the plan was being made.');
  }
}
