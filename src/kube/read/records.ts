import type {Gap} from '../../model/reading.js';
import {RECORD, recordIn, type RemovalRecord} from '../../model/records.js';
import {UserError} from '../../util/errors.js';
import {compareText} from '../../util/order.js';
import {hasStatus} from '../api-errors.js';
import type {Client} from '../client.js';
import type {Resource} from '../discovery.js';
import {listAll} from '../list.js';
import {permissionGap} from './source.js';

export const EVENTS: Resource = {apiGroup: '', version: 'v1', kind: 'Event', plural: 'events'};

/** The newest first. The records are never what a command is for, so a failure is only a Gap. */
export async function readRecords(client: Client, namespace: string | undefined): Promise<RemovalRecord[] | Gap> {
  try {
    const {items} = await listAll(client, EVENTS, {namespace, selector: RECORD}, recordIn);
    return items.sort((a, b) => compareText(b.time, a.time));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return hasStatus(error, 403)
      ? permissionGap('list', EVENTS, namespace)
      : {cause: 'the Events could not be read', remedy: error.message};
  }
}
