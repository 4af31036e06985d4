import {LEGACY_MARK, MARK} from '../../model/keys.js';
import {hasAnnotation, type TemplateMetadata} from '../../model/objects.js';

export interface MarkKey {
  readonly key: string;
  /** Otherwise presence is enough: `""` and `"false"` mark too. */
  readonly needsValue: boolean;
}

export const MARK_KEY: MarkKey = {key: MARK, needsValue: false};
export const LEGACY_MARK_KEY: MarkKey = {key: LEGACY_MARK, needsValue: true};

export interface MarkRules {
  /** The annotations that one release reads as a mark, the preferred one first. */
  readonly markKeys: readonly MarkKey[];
  /** Keys that it ignores, but that would come alive with an upgrade. Without this, Cluster API's. */
  readonly laterKeys?: readonly MarkKey[];
}

export const PLAIN_MARK_RULES: MarkRules = {markKeys: [MARK_KEY]};

export function hasMark(object: TemplateMetadata, {key, needsValue}: MarkKey): boolean {
  return needsValue ? Boolean(object.annotations[key]) : hasAnnotation(object, key);
}

export function isMarked(object: TemplateMetadata, {markKeys}: MarkRules): boolean {
  return markKeys.some((markKey) => hasMark(object, markKey));
}

/** The annotations that mark this object in the eyes of the controller. */
export function effectiveMarkKeys(object: TemplateMetadata, {markKeys}: MarkRules): string[] {
  return markKeys.filter((markKey) => hasMark(object, markKey)).map(({key}) => key);
}
