import {ApiError, hasStatus, NetworkError} from '../kube/api-errors.js';
import {pathOf, type Resource} from '../kube/discovery.js';
import {resourceName} from '../model/kinds.js';
import type {ApiObject} from '../model/objects.js';
import {FIELD_MANAGER} from '../operations/marks/edits.js';
import {UserError} from '../util/errors.js';
import type {Session} from './session.js';

export interface Patch {
  readonly type: 'merge' | 'json';
  readonly value: unknown;
  readonly subresource?: 'scale' | undefined;
}

export function resourceOf({type, apiVersion}: ApiObject): Resource {
  return {...type, version: apiVersion};
}

/** Every write goes through here, and so through the one switch for dry runs. A client dry run sends nothing. */
export async function patch(
  {reader, dryRun, signal}: Session,
  object: ApiObject,
  {type, value, subresource}: Patch,
): Promise<unknown> {
  if (dryRun === 'client') return undefined;
  const resource = resourceOf(object);
  try {
    return await reader.client.send({
      method: 'PATCH',
      path: pathOf(resource, object.namespace, object.name, ...(subresource ? [subresource] : [])),
      query: {fieldManager: FIELD_MANAGER, dryRun: dryRun === 'server' ? 'All' : undefined},
      body: {type: `application/${type}-patch+json`, value},
      signal,
    });
  } catch (error) {
    // An admission webhook's denial can be a 403 too, and no permission would help with that.
    if (!hasStatus(error, 403) || !error.serverMessage.includes('cannot patch resource')) throw error;
    const plural = subresource ? `${resource.plural}/${subresource}` : resource.plural;
    const what = `${subresource ? `the ${subresource} subresource of ` : ''}${resourceName(resource)}`;
    throw new UserError(
      `You are forbidden to patch ${what} in namespace ${object.namespace}.`,
      `Ask for the "patch" permission on ${plural} in the API group ${resource.apiGroup}.`,
    );
  }
}

/** The write may have landed although it did not succeed. */
export function isInDoubt(error: unknown): boolean {
  return error instanceof NetworkError || (error instanceof ApiError && error.status >= 500);
}
