import {ANNOTATION} from '../../model/keys.js';
import {hasAnnotation, type Machine, type Metadata} from '../../model/objects.js';

/** Upstream: `inplace.IsUpdateInProgress`. */
export function isUpdatingInPlace(machine: Machine): boolean {
  return (
    hasAnnotation(machine, ANNOTATION.updateInProgress) ||
    listedIn(machine, ANNOTATION.pendingHooks).includes('UpdateMachine')
  );
}

/** A comma-separated annotation. The controllers do not trim its items. */
export function listedIn(object: Metadata, annotation: string): string[] {
  const value = object.annotations[annotation];
  return value ? value.split(',') : [];
}
