/** What `deletions` needs of a running cluster beyond its Machines. */

import type {Gap} from '../../model/gap.js';
import {Snapshot} from '../../model/snapshot.js';
import {diagnoseDeletions, findDeletions} from '../../plan/deletion-list.js';
import type {ListingRequest} from '../../plan/mark-list.js';
import {needsOf, stuckOwners} from '../../plan/stuck-owners.js';
import {ClusterReader} from './cluster-reader.js';
import {readHistory} from './listings.js';

export interface DeletionEvidence {
  readonly snapshot: Snapshot;
  /** Set if the Events could not be read. */
  readonly gap: Gap | undefined;
}

export async function readDeletionEvidence(
  reader: ClusterReader,
  known: Snapshot,
  request: ListingRequest,
): Promise<DeletionEvidence> {
  const [history, snapshot] = await Promise.all([
    readHistory(reader.client, known.origin.namespace),
    withNeeds(reader, known, request),
  ]);
  return 'cause' in history
    ? {snapshot, gap: history}
    : {snapshot: new Snapshot({...snapshot, ...history}), gap: undefined};
}

/** Only for deletions that are late. Of a Secret, nothing but its metadata is kept. */
async function withNeeds(reader: ClusterReader, known: Snapshot, request: ListingRequest): Promise<Snapshot> {
  const late = [
    ...diagnoseDeletions(known, findDeletions(known, request).deleting).flatMap(({isOverdue, machine}) =>
      isOverdue ? machine : [],
    ),
    ...stuckOwners(known, request).map(({object}) => object),
  ];
  const round = (snapshot: Snapshot): Promise<Snapshot> => {
    const needs = late
      .flatMap((object) => needsOf(snapshot, object))
      .filter(({type, namespace, name}) => !snapshot.get(type, namespace, name));
    return reader.extend(
      snapshot,
      needs.map(({type, namespace, name}) => ({type, filter: {namespace, name}, takesAnyKind: true})),
    );
  };
  // The infrastructure cluster names its Secrets.
  return late.length > 0 ? round(await round(known)) : known;
}
