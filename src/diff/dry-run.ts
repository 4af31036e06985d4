/** Asks the server what an edit would make of its object, with its defaults and webhooks. The request is a dry run. */

import {ApiError} from '../kube/api-errors.js';
import {pathOf, understood} from '../kube/discovery.js';
import {CLIENT_SIDE} from '../model/applying.js';
import {listedFields} from '../model/field-names.js';
import {resourceName} from '../model/kinds.js';
import type {Edit} from '../model/manifest-change.js';
import type {ApiSource} from '../read/cluster/source.js';
import {overlaps} from '../util/differences.js';
import {mergePatch} from '../util/merge-patch.js';
import {jsonObject} from '../util/schema.js';
import {listed} from '../util/words.js';
import {contentOf, differencesOf, type MergedEdit} from './edits.js';

export interface Rehearsed {
  readonly edit: Edit;
  /** Why the server gave no result, so that the merge that was made here stands. */
  readonly obstacle?: string;
  /** Why it would not take the manifest. */
  readonly refusal?: string;
}

export async function rehearse({client, discovery}: ApiSource, edit: MergedEdit, version: string): Promise<Rehearsed> {
  const {before, after, request} = edit;
  const served = await discovery.versionsOf(edit);
  const resource = served.find((one) => one.version === version);
  if (!before || !after) return {edit};
  if (!resource) return {edit, refusal: `it serves that kind only as ${listed(served.map((one) => one.version))}`};
  // Most objects of a commit are as they were. An identical patch is a no-op that no webhook would alter.
  if (!request && edit.differences.length === 0) return {edit};
  try {
    const answer = await client.send({
      method: 'PATCH',
      path: pathOf(resource, edit.namespace, edit.name),
      // A conflict would only hide what the manifest does.
      query: {dryRun: 'All', fieldManager: request?.manager ?? CLIENT_SIDE.manager, force: request && 'true'},
      body: request
        ? {type: 'application/apply-patch+yaml', value: request.manifest}
        : {type: 'application/merge-patch+json', value: mergePatch(contentOf(before), contentOf(after))},
      ignoresWarnings: true,
    });
    const result = {...understood(client, jsonObject, answer), apiVersion: before.apiVersion, kind: before.kind};
    const doubtAt = (field: string): string | undefined =>
      edit.differences.find((one) => overlaps(one.field, field))?.doubt;
    return {
      edit: {
        ...edit,
        after: result,
        isAccepted: true,
        differences: differencesOf(edit, before, result).map((one) => ({...one, doubt: doubtAt(one.field)})),
      },
    };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 401) throw error;
    const {status, serverMessage} = error;
    if (status === 403 && !/denied/.test(serverMessage))
      return {edit, obstacle: `a dry run needs the permission to patch ${resourceName(resource)}`};
    const isRefusal = [400, 403, 422].includes(status) && !serverMessage.includes('does not support dry run');
    return isRefusal
      ? {edit, refusal: refusalOf(error)}
      : {edit, obstacle: `the server answered a dry run with ${status}`};
  }
}

/** The server's own words can quote any value of the manifest, so only who objects and to which fields is taken from them. */
function refusalOf({serverMessage, fields}: ApiError): string {
  const [, webhook] = /^admission webhook "([a-z\d.-]+)" denied/.exec(serverMessage) ?? [];
  const what = fields.length > 0 ? listedFields(fields.map((field) => ({field}))) : 'it';
  return `${webhook ? `the webhook ${webhook}` : 'the server'} objects to ${what}`;
}
