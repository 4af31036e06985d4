import type {GroupKind} from './kinds.js';

/** What the user asked about. Without a kind, any group of that name will do. */
export type Target =
  | {readonly kind: GroupKind | 'Machine' | 'Node' | undefined; readonly name: string}
  | {readonly kind: 'OtherControlPlane'; readonly spelling: string; readonly name: string};
