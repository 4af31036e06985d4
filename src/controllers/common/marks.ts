import {LEGACY_MARK, MARK} from '../../model/keys.js';
import {hasAnnotation, type TemplateMetadata} from '../../model/objects.js';

export interface MarkRules {
  /** By presence: `""` and `"false"` mark too. */
  readonly readsMark: boolean;
  /** Only with a value that is not empty. */
  readonly readsLegacyMark: boolean;
}

function hasMark(object: TemplateMetadata, rules: MarkRules): boolean {
  return rules.readsMark && hasAnnotation(object, MARK);
}

function hasLegacyMark(object: TemplateMetadata, rules: MarkRules): boolean {
  return rules.readsLegacyMark && Boolean(object.annotations[LEGACY_MARK]);
}

export function isMarked(object: TemplateMetadata, rules: MarkRules): boolean {
  return hasMark(object, rules) || hasLegacyMark(object, rules);
}

/** The annotations that mark this object in the eyes of the controller. */
export function effectiveMarkKeys(object: TemplateMetadata, rules: MarkRules): string[] {
  return [...(hasMark(object, rules) ? [MARK] : []), ...(hasLegacyMark(object, rules) ? [LEGACY_MARK] : [])];
}
