import type {Group} from '../model/objects.js';
import type {WritePlan} from '../write/write-plan.js';
import type {Forecasting, WriteRequest} from './confirmation.js';
import type {Fleet, WhatIf} from './fleet.js';

/** The cursor follows its item. `index` is where to land if that disappears. */
export interface Cursor {
  readonly id: string | undefined;
  readonly index: number;
  readonly filter: string;
  /** Which of the screen's orders the rows are in. */
  readonly order: number;
}

export interface NamespaceRow {
  /** Undefined for all namespaces. */
  readonly name: string | undefined;
  readonly groups: number;
}

/** A line that the user is typing. */
export interface Prompt {
  readonly kind: 'reason' | 'balance' | 'namespace';
  readonly text: string;
}

export type Overlay =
  | {readonly kind: 'help' | 'details'}
  | {readonly kind: 'namespaces'; readonly index: number}
  | {readonly kind: 'report'; readonly title: string; readonly lines: readonly string[]}
  | {
      readonly kind: 'confirm';
      readonly request: WriteRequest;
      readonly plan: WritePlan;
      readonly hasChanged: boolean;
      readonly isArmed: boolean;
    };

export interface State {
  readonly fleet: Fleet;
  /** Why the data may be out of date. */
  readonly staleness: string | undefined;
  readonly groups: Cursor;
  /** Undefined on the list of groups. */
  readonly open: {readonly group: Group; readonly cursor: Cursor; readonly whatIf: WhatIf} | undefined;
  /** For the open group's Cluster. */
  readonly forecaster?: Forecasting;
  readonly isFiltering: boolean;
  readonly prompt: Prompt | undefined;
  /** Those that have groups, or why they are not known. Undefined until they have been read. */
  readonly namespaces: readonly NamespaceRow[] | string | undefined;
  readonly overlay: Overlay | undefined;
  readonly overlayTop: number;
  readonly isWriting: boolean;
  readonly message: string | undefined;
}

export const AT_TOP: Cursor = {id: undefined, index: 0, filter: '', order: 0};
