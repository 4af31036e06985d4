import {LEGACY_MARK, MARK} from './keys.js';
import {hasAnnotation, type Machine, type TemplateMetadata} from './objects.js';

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

function hasMark(object: TemplateMetadata, {key, needsValue}: MarkKey): boolean {
  return needsValue ? Boolean(object.annotations[key]) : hasAnnotation(object, key);
}

export function isMarked(object: TemplateMetadata, {markKeys}: MarkRules): boolean {
  return markKeys.some((markKey) => hasMark(object, markKey));
}

/** The annotations that mark this object in the eyes of the controller. */
export function effectiveMarkKeys(object: TemplateMetadata, {markKeys}: MarkRules): string[] {
  return markKeys.filter((markKey) => hasMark(object, markKey)).map(({key}) => key);
}

/** How a group's controller reads marks, over all the releases that may be running. */
export class MarkKeys {
  private readonly known: readonly MarkKey[];
  /** A key that every possible release reads. Failing that, the newest release's. */
  private readonly preferred: MarkKey;

  /** Newest first. */
  constructor(readonly ruleSets: readonly MarkRules[]) {
    this.known = [...new Set(ruleSets.flatMap(({markKeys}) => markKeys))];
    const readByAll = this.known.find((one) => ruleSets.every(({markKeys}) => markKeys.includes(one)));
    this.preferred = readByAll ?? this.known[0] ?? MARK_KEY;
  }

  /** Whatever may count as a mark. */
  get ofAnyRelease(): MarkRules {
    return {markKeys: this.known};
  }

  isReadByAll(key: string): boolean {
    return this.ruleSets.every(({markKeys}) => markKeys.some((one) => one.key === key));
  }

  get toWrite(): string {
    return this.preferred.key;
  }

  /** The key of a mark that makes ours needless, and must not be overwritten. */
  existing(machine: Machine): string | undefined {
    if (hasMark(machine, this.preferred)) return this.toWrite;
    const isMarkedForAll = this.ruleSets.every((rules) => isMarked(machine, rules));
    return isMarkedForAll ? this.known.find((one) => hasMark(machine, one))?.key : undefined;
  }

  toRemove(machine: Machine): string[] {
    const later = this.ruleSets.flatMap(({laterKeys = [MARK_KEY]}) => laterKeys);
    return [...new Set([...later, ...this.known])].map(({key}) => key).filter((key) => hasAnnotation(machine, key));
  }
}
