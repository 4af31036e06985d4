/** Finds the namespace that manifests really go to. In the wrong one, every object would seem new and the change harmless. */

import {tracedOf} from '../model/applying.js';
import type {RawObject} from '../model/decode/decoder.js';
import type {ApiKind} from '../model/kinds.js';
import {keyOf, type ObjectId} from '../model/manifest-change.js';
import {kindRulesOf} from '../owners/judges.js';
import {UserError} from '../util/errors.js';
import {inNamespaces} from '../util/words.js';
import {appliersOf, appliesFolderOf} from './holders.js';
import {idOfRaw, Present} from './present.js';
import {asApplied, standsForMachines, type Submission} from './submissions.js';

export function misplaced({kind, name, namespace}: ObjectId, others: readonly string[]): UserError {
  return new UserError(
    `The manifest of ${kind} ${name} names no namespace. There is no such object in namespace ${namespace}, but there is one ${inNamespaces(others)}.`,
    'Give the namespace that the manifests are applied to with -n.',
  );
}

/** An applier can put the manifests of a folder into another namespace than they name, or into several. */
export function placed(submissions: readonly Submission[], present: Present): Submission[] {
  const folderOf = ({path = '', namespace}: Submission): string => `${namespace} ${path.replace(/[^/\\]*\.\w+$/, '')}`;
  const lost = submissions.filter((one) => isTelling(one) && !present.get(one, one.version) && !present.isUnseen(one));
  const targets = new Map<string, string[]>();
  for (const one of lost) {
    const namesakes = present.namesakes(one, one.version);
    const namespaces = namesakes
      .filter((raw) => isAppliedFrom(one, raw, submissions, present))
      .map((raw) => idOfRaw(raw).namespace);
    if (namespaces.length > 0) targets.set(folderOf(one), namespaces);
  }
  return submissions.flatMap(
    (one) =>
      (one.namespace === '' ? undefined : targets.get(folderOf(one)))?.map((namespace) => movedTo(namespace, one)) ??
      one,
  );
}

/** Call it once everything that `placed` asked for has been read. */
export function checkPlaces(submissions: readonly Submission[], present: Present): void {
  for (const one of submissions.filter(
    (one) => one.isPlacedByDefault && standsForMachines(one) && !present.peek(one),
  )) {
    const others = present.namesakes(one).map((raw) => idOfRaw(raw).namespace);
    if (others.length > 0) throw misplaced(one, others);
  }
}

function isTelling(kind: ApiKind): boolean {
  return standsForMachines(kind) || kindRulesOf(kind)?.applies !== undefined;
}

/** How an object came to be in its namespace: as its manifest says, or by these settings of its applier. */
export function placementOf(
  raw: RawObject,
  submissions: readonly Submission[],
  present: Present,
): RawObject | 'as-written' | 'unknown' {
  const id = idOfRaw(raw);
  const [applier] = appliersOf(tracedOf(id, raw));
  const place = applier?.holder.links[0] as ObjectId | undefined;
  if (!applier?.rules.namespaceOf || !place) return 'as-written';
  const settings = present.get(place) ?? submissions.find((other) => keyOf(other) === keyOf(place))?.manifest;
  if (!settings) return 'unknown';
  return applier.rules.namespaceOf(settings) === id.namespace ? settings : 'as-written';
}

function isAppliedFrom(
  one: Submission,
  namesake: RawObject,
  submissions: readonly Submission[],
  present: Present,
): boolean {
  const settings = placementOf(namesake, submissions, present);
  return typeof settings === 'object' && (one.previous !== undefined || appliesFolderOf(settings, one));
}

function movedTo(namespace: string, one: Submission): Submission {
  const [manifest, previous] = [one.manifest, one.previous].map((raw) => raw && asApplied(raw, namespace));
  return {...one, namespace, manifest, previous, isPlacedByDefault: false};
}
