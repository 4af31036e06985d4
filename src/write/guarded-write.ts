import {setTimeout as sleep} from 'node:timers/promises';
import type {V1DeleteOptions} from '@kubernetes/client-node';
import {ApiError, hasStatus} from '../kube/api-errors.js';
import {pathOf, type Resource} from '../kube/discovery.js';
import {resourceName, targetName} from '../model/kinds.js';
import type {ApiObject, Machine} from '../model/objects.js';
import {UserError} from '../util/errors.js';
import {valueAt} from '../util/json.js';
import {FIELD_MANAGER} from './mark/annotations.js';
import type {Session} from './session.js';

export interface Patch {
  readonly type: 'merge' | 'json';
  readonly value: unknown;
  readonly subresource?: 'scale' | undefined;
  /** Whether the object that came back shows the change. A gateway's "200 OK" alone proves nothing. */
  readonly isShownIn: (answer: unknown) => boolean;
}

/** A write rests on what was read just before, so it must land soon or not at all. Webhooks get ten seconds by default. */
const WRITE_DEADLINE_SECONDS = 10;
const MAX_PAUSE_SECONDS = 5;

export class ForbiddenWrite extends UserError {}

export function resourceOf({type, apiVersion}: ApiObject): Resource {
  return {...type, version: apiVersion};
}

/** Every write goes through here, and so through the one switch for dry runs. A client dry run sends nothing. */
export async function patch(
  {reader, dryRun, signal}: Session,
  object: ApiObject,
  {type, value, subresource, isShownIn}: Patch,
): Promise<unknown> {
  if (dryRun === 'client') return undefined;
  const resource = resourceOf(object);
  try {
    const answer = await reader.client.send({
      method: 'PATCH',
      path: pathOf(resource, object.namespace, object.name, ...(subresource ? [subresource] : [])),
      query: {
        fieldManager: FIELD_MANAGER,
        dryRun: dryRun === 'server' ? 'All' : undefined,
        timeout: `${WRITE_DEADLINE_SECONDS}s`,
      },
      body: {type: `application/${type}-patch+json`, value},
      signal,
      deadline: (WRITE_DEADLINE_SECONDS + 1) * 1000,
    });
    if (valueAt(answer, 'metadata', 'name') === object.name && isShownIn(answer)) return answer;
    throw new UserError(
      `The answer to the write to ${targetName(object)} does not show the change.`,
      'Check any gateway or mutating webhook in between.',
    );
  } catch (error) {
    // An admission webhook's denial can be a 403 too, and no permission would help with that.
    if (!hasStatus(error, 403) || !error.serverMessage.includes('cannot patch resource')) throw error;
    const plural = subresource ? `${resource.plural}/${subresource}` : resource.plural;
    const what = `${subresource ? `the ${subresource} subresource of ` : ''}${resourceName(resource)}`;
    throw new ForbiddenWrite(
      `You are forbidden to patch ${what} in namespace ${object.namespace}.`,
      `Ask for the "patch" permission on ${plural} in the API group ${resource.apiGroup}.`,
    );
  }
}

/** Conditional on the very version that was read, so it takes no namesake, and cannot land late on a Machine whose hold is off. */
export async function deleteMachine({reader, dryRun, signal}: Session, machine: Machine): Promise<void> {
  if (dryRun === 'client') return;
  const resource = resourceOf(machine);
  const {uid, resourceVersion} = machine;
  const options: V1DeleteOptions = {
    preconditions: {uid, ...(dryRun === 'none' && resourceVersion ? {resourceVersion} : {})},
    ...(dryRun === 'server' ? {dryRun: ['All']} : {}),
  };
  try {
    await reader.client.send({
      method: 'DELETE',
      path: pathOf(resource, machine.namespace, machine.name),
      // With a body the server ignores this one. It tells a gateway's log, and the client, that nothing is written.
      query: {dryRun: dryRun === 'server' ? 'All' : undefined, timeout: `${WRITE_DEADLINE_SECONDS}s`},
      body: {type: 'application/json', value: options},
      signal,
      deadline: (WRITE_DEADLINE_SECONDS + 1) * 1000,
    });
  } catch (error) {
    if (!hasStatus(error, 403) || !error.serverMessage.includes('cannot delete resource')) throw error;
    throw new ForbiddenWrite(
      `You are forbidden to delete ${resourceName(resource)} in namespace ${machine.namespace}.`,
      `Ask for the "delete" permission on ${resource.plural} in the API group ${resource.apiGroup}.`,
    );
  }
}

/** The API server gives these before it stores anything. */
const REFUSALS = [400, 401, 403, 404, 405, 409, 413, 415, 422, 429];

/** A write that failed may have landed, or may yet land, unless the API server itself refused it. */
export function isInDoubt(error: unknown): boolean {
  return !(error instanceof ForbiddenWrite || (hasStatus(error, ...REFUSALS) && error.isFromApiServer));
}

/** After a fresh look, that is. A 401 has made the client drop its credential. */
export function isWorthResending(error: unknown): boolean {
  return isInDoubt(error) || hasStatus(error, 401, 409, 429);
}

const MAX_SETBACKS = 3;
const MAX_ATTEMPTS = 10;
const LEAST_PAUSE = 250;

/** The failed attempts at one conditional write. Each further attempt follows a look of its own. */
export class Attempts {
  last: UserError | undefined;
  isAnyInDoubt = false;
  private count = 0;
  private setbacks = 0;

  add(error: unknown): void {
    if (!(error instanceof UserError)) throw error;
    this.last = error;
    this.isAnyInDoubt ||= isInDoubt(error);
  }

  /** Call it once for each failure. A write that `wasOvertaken` by a change of its object gets more patience, as a status changes often. */
  areHopeless(wasOvertaken: boolean): boolean {
    if (!this.last) return false;
    const isCurable = wasOvertaken || (isWorthResending(this.last) && ++this.setbacks < MAX_SETBACKS);
    return !isCurable || ++this.count >= MAX_ATTEMPTS;
  }

  async pause(signal: AbortSignal | undefined): Promise<void> {
    if (this.last) await sleep(Math.max(pauseAskedFor(this.last), LEAST_PAUSE), undefined, {signal});
  }
}

/** In milliseconds, if the server asked for a pause. */
export function pauseAskedFor(error: unknown): number {
  return error instanceof ApiError ? Math.min(error.retryAfterSeconds ?? 0, MAX_PAUSE_SECONDS) * 1000 : 0;
}
