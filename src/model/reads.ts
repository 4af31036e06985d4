/** What a module wants fetched, as data. Only `kube/` turns it into requests. */
import {containsAll, type StringMap} from '../util/json.js';
import {LABEL} from './keys.js';
import {type ApiKind, isSameKind, type ObjectType} from './kinds.js';
import {type Machine, MACHINE} from './objects.js';
import type {Snapshot} from './snapshot.js';

export interface Filter {
  /** Undefined for all namespaces. */
  readonly namespace: string | undefined;
  readonly name?: string | undefined;
  readonly labels?: StringMap | undefined;
  /** A selector in kubectl's syntax, passed on as it is. */
  readonly selector?: string | undefined;
}

export interface Read<Type extends ApiKind = ApiKind> {
  readonly type: Type;
  readonly filter: Filter;
  /** There is no answer without it. Otherwise a refusal only leaves a gap. */
  readonly isRequired?: boolean;
  /** Its metadata is of use even if no module models the kind. Otherwise such a kind is not fetched. */
  readonly takesAnyKind?: boolean;
}

/** Reads that depend on what is known so far. A round that asks for nothing new costs no request. */
export type ReadRound<About> = (about: About, known: Snapshot) => readonly Read[];

export function inCluster(
  namespace: string | undefined,
  clusterName: string | undefined,
  labels: StringMap = {},
): Filter {
  return {namespace, labels: clusterName === undefined ? labels : {...labels, [LABEL.clusterName]: clusterName}};
}

/** A ranking of some of the Machines would be wrong, so these are always required. */
export function machinesIn(filter: Filter, type: ObjectType<Machine> = MACHINE): Read<ObjectType<Machine>> {
  return {type, filter, isRequired: true};
}

/** Whether the first read brings everything that the second would. */
export function covers({type, filter: wide}: Read, {type: wanted, filter: narrow}: Read): boolean {
  return (
    isSameKind(type, wanted) &&
    (['namespace', 'name', 'selector'] as const).every((key) => wide[key] === undefined || wide[key] === narrow[key]) &&
    containsAll(narrow.labels ?? {}, wide.labels ?? {})
  );
}

/** Past this many, one list is cheaper than a request for each name. */
export const MAX_SINGLE_LOOKUPS = 8;
