import type {Inventory} from '../../model/inventory.js';
import {LEGACY_MARK, MARK} from '../../model/keys.js';
import type {Machine} from '../../model/objects.js';
import {releaseOf} from '../../plan/plan-group.js';
import type {ParsedVersion} from '../../util/version.js';
import type {Group} from '../groups.js';
import {KUBEADM_RULES} from '../kubeadm/rules.js';
import {isMarked, type MarkRules} from './marks.js';
import {detectRelease} from './release/detect.js';
import {WORKER_RULES} from './workers/rules.js';

/** How a group's controller reads marks, over all the releases that may be running. */
export class MarkKeys {
  private constructor(private readonly ruleSets: readonly MarkRules[]) {}

  static of(inventory: Inventory, owner: Group | Machine, stated: ParsedVersion | undefined): MarkKeys {
    const {range} =
      owner.kind === 'Machine'
        ? detectRelease(inventory.snapshot, 'core', owner, stated)
        : releaseOf(inventory, owner, stated);
    const timeline = owner.kind === 'KubeadmControlPlane' ? KUBEADM_RULES : WORKER_RULES;
    return new MarkKeys(timeline.during(range).map(({rules}) => rules));
  }

  get newest(): MarkRules {
    return this.ruleSets[0] ?? {readsMark: true, readsLegacyMark: false};
  }

  /** The legacy key only where it is the one that every possible release reads. */
  get toWrite(): string {
    const needsLegacy =
      !this.ruleSets.every(({readsMark}) => readsMark) && this.ruleSets.every(({readsLegacyMark}) => readsLegacyMark);
    return needsLegacy ? LEGACY_MARK : MARK;
  }

  /** The key of a mark that makes ours needless, and must not be overwritten. */
  existing(machine: Machine): string | undefined {
    const has = (key: string): boolean =>
      key === MARK ? Object.hasOwn(machine.annotations, key) : Boolean(machine.annotations[key]);
    if (has(this.toWrite)) return this.toWrite;
    return this.ruleSets.every((rules) => isMarked(machine, rules)) ? [MARK, LEGACY_MARK].find(has) : undefined;
  }

  toRemove(machine: Machine): string[] {
    const keys = this.ruleSets.some(({readsLegacyMark}) => readsLegacyMark) ? [MARK, LEGACY_MARK] : [MARK];
    return keys.filter((key) => Object.hasOwn(machine.annotations, key));
  }
}
