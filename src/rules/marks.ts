import {LEGACY_MARK, MARK} from '../model/keys.js';
import {hasAnnotation, type TemplateMetadata} from '../model/objects.js';

export interface MarkRules {
  /** By presence: `""` and `"false"` mark too. */
  readonly readsMark: boolean;
  /** Only with a value that is not empty. */
  readonly readsLegacyMark: boolean;
}

/** The annotations that mark this object in the eyes of the controller. */
export function effectiveMarkKeys(object: TemplateMetadata, rules: MarkRules): string[] {
  return [
    ...(rules.readsMark && hasAnnotation(object, MARK) ? [MARK] : []),
    ...(rules.readsLegacyMark && object.annotations[LEGACY_MARK] ? [LEGACY_MARK] : []),
  ];
}

export function isMarked(object: TemplateMetadata, rules: MarkRules): boolean {
  return effectiveMarkKeys(object, rules).length > 0;
}
