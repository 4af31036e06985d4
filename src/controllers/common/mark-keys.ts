import {hasAnnotation, type Machine} from '../../model/objects.js';
import {hasMark, isMarked, MARK_KEY, type MarkKey, type MarkRules} from './marks.js';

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
