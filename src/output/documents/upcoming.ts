/** What `upcoming` prints as JSON. Scripts depend on it: add fields freely, never rename or remove one. */

import {needsAttention} from '../../model/findings.js';
import type {UpcomingList} from '../../plan/upcoming-list.js';
import {formatTime} from '../../util/time.js';
import {offer, type UserFlags} from '../suggestions.js';
import {type ListedMachine, listedMachine} from './listed-machine.js';
import {API_VERSION, type FindingDocument, findingDocuments, type ProspectDocument, prospectDocument} from './plans.js';

export interface UpcomingDocument extends ListedMachine, ProspectDocument {
  /** The command that keeps it, where there is one. */
  readonly prevention: string | null;
}

export interface UpcomingListDocument {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'UpcomingList';
  readonly evaluatedAt: string;
  /** Soonest first, and the held ones last. */
  readonly items: readonly UpcomingDocument[];
  /** Something was not read, so more may be coming. The findings say what. */
  readonly isPartial: boolean;
  readonly findings: readonly FindingDocument[];
}

export function upcomingListDocument(
  {snapshot, items, findings}: UpcomingList,
  flags: UserFlags,
): UpcomingListDocument {
  return {
    apiVersion: API_VERSION,
    kind: 'UpcomingList',
    evaluatedAt: formatTime(snapshot.now),
    items: items.map((item) => ({
      ...listedMachine(item.machine, item.group),
      ...prospectDocument(item),
      prevention: offer(item.prevention, {snapshot}, flags),
    })),
    isPartial: findings.some(needsAttention),
    findings: findingDocuments(findings, {snapshot}, flags),
  };
}
