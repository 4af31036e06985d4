/** Asks the server what applying one manifest would make of its object. Every request here is a read or a dry run. */

import {clientSidePatch, type ApplyMode} from './merge.js';
import {localEdit} from './over-dump.js';
import {editOf, type Submission} from './submissions.js';
import type {RawObject} from '../model/decode/decoder.js';
import type {Edit} from '../model/manifest-change.js';
import {resourceName, splitApiVersion} from '../model/kinds.js';
import {jsonObject} from '../util/schema.js';
import {listed} from '../util/words.js';
import {ApiError, hasStatus} from '../kube/api-errors.js';
import {pathOf, understood} from '../kube/discovery.js';
import {getOne} from '../kube/list.js';
import type {ApiSource} from '../read/cluster/source.js';

export interface Rehearsed {
  readonly edit: Edit;
  /** Why the server gave no result, so that the manifest was merged here. */
  readonly obstacle?: string;
  /** The server's own words, if it would not take the manifest. */
  readonly refusal?: string;
}

export async function rehearse(
  {client, discovery}: ApiSource,
  submission: Submission,
  mode: ApplyMode,
): Promise<Rehearsed> {
  const {namespace, name, manifest, previous} = submission;
  const served = await discovery.versionsOf(submission);
  const own = served.find(({version}) => version === splitApiVersion(submission.apiVersion).version);
  const resource = own ?? served[0];
  let live: RawObject | undefined;
  try {
    [live] = resource ? await getOne(client, resource, namespace, name, (raw) => raw) : [];
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return {edit: localEdit(submission, undefined, true, mode), obstacle: `you may not read ${submission.kind}s`};
  }
  const edit = localEdit(submission, live, false, mode);
  if (!live || !manifest || !resource) return {edit};
  if (!own)
    return {
      edit,
      refusal: `it does not serve ${submission.apiVersion}, only ${listed(served.map(({version}) => version))}`,
    };
  // Most objects of a commit are as they were. An identical patch is a no-op that no webhook would alter.
  if (!mode.isServerSide && edit.differences.length === 0) return {edit};
  try {
    const answer = await client.send({
      method: 'PATCH',
      path: pathOf(resource, namespace, name),
      // Flux and Argo CD force their way, and a conflict would only hide what the manifest does.
      query: {dryRun: 'All', fieldManager: mode.fieldManager, force: mode.isServerSide ? 'true' : undefined},
      body: mode.isServerSide
        ? {type: 'application/apply-patch+yaml', value: manifest}
        : {type: 'application/merge-patch+json', value: clientSidePatch(live, manifest, previous)},
    });
    return {
      edit: editOf(submission, {
        before: live,
        after: {...understood(client, jsonObject, answer), apiVersion: live.apiVersion, kind: live.kind},
      }),
    };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 401) throw error;
    const {status, serverMessage} = error;
    if (status === 403 && !/denied/.test(serverMessage))
      return {edit, obstacle: `a dry run needs the permission to patch ${resourceName(resource)}`};
    const isRefusal = [400, 403, 422].includes(status) && !serverMessage.includes('does not support dry run');
    return isRefusal
      ? {edit, refusal: serverMessage}
      : {edit, obstacle: `the server answered a dry run with ${status}`};
  }
}
