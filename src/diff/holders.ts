/** Who applies an object, read from the object itself. */

import type {ApplyRules, Holder, Traced} from '../model/applying.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {APPLIERS, kindRulesOf} from '../owners/judges.js';
import type {Submission} from './submissions.js';

export interface AppliedBy {
  readonly rules: ApplyRules;
  readonly holder: Holder;
  readonly object: Traced;
}

export function appliersOf(object: Traced): AppliedBy[] {
  return APPLIERS.flatMap((rules) => {
    const holder = rules.holderOf(object);
    return holder ? [{rules, holder, object}] : [];
  });
}

/** Whether an applier's own object, such as a Flux Kustomization, applies the folder that a manifest is in. */
export function appliesFolderOf(settings: RawObject, {path}: Pick<Submission, 'path'>): boolean {
  const folder = kindRulesOf(kindOfRaw(settings))?.applies?.folderOf?.(settings);
  const segments = folder?.split('/').filter((segment) => !['', '.'].includes(segment));
  return (
    path !== undefined &&
    segments !== undefined &&
    `${path.replaceAll('\\', '/')}/`.includes(['', ...segments, ''].join('/'))
  );
}
