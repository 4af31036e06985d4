/** A change laid over saved objects, with no server to ask. */

import {topLevelGroups} from '../controllers/groups.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {type Finding, finding} from '../model/findings.js';
import {Snapshot} from '../model/snapshot.js';
import {UserError} from '../util/errors.js';
import {inNamespaces} from '../util/words.js';
import type {ChangeList} from './change-plan.js';
import {Change} from './change.js';
import {isInstallation} from './installations.js';
import {misplaced, placed} from './placement.js';
import {planChange} from './plan-change.js';
import {idOfRaw, Present} from './present.js';
import {type ChangeInput, concernsMachines, namespacesOfGroups, type Placer, submissionsOf} from './submissions.js';

export function mergedHere(why: string): Finding {
  return finding(
    'info',
    'merged-locally',
    `${why}, so the manifests were merged here as their applier would merge them. The server's defaults and webhooks played no part.`,
  );
}

export function planOverDump(snapshot: Snapshot, dump: readonly RawObject[], input: ChangeInput): ChangeList {
  const present = new Present(dump);
  const submissions = placed(submissionsOf(input, placer(snapshot, present, input.namespace)), present);
  const findings = [mergedHere('No cluster was contacted')];
  const list = planChange(new Change(snapshot, present, input, submissions), {
    method: 'local',
    extent: 'everything',
    findings,
  });

  const known = new Set(dump.filter((raw) => concernsMachines(kindOfRaw(raw))).map((raw) => idOfRaw(raw).namespace));
  const ofGroups = submissions.filter((one) => concernsMachines(one) && !isInstallation(one));
  const unknown = namespacesOfGroups(ofGroups).filter((namespace) => !known.has(namespace));
  if (unknown.length === 0) return list;
  const message = `The dump has nothing ${inNamespaces(unknown)}, so the objects there may only seem new. If they really are, pass --allow-empty.`;
  return {
    ...list,
    findings: [finding('warning', 'not-checked', message), ...list.findings],
    unknownNamespaces: unknown,
  };
}

/** A dump has no current namespace. An object is taken to be where the dump has one of that name. */
function placer(snapshot: Snapshot, present: Present, stated: string | undefined): Placer {
  const [only, another] = new Set(topLevelGroups(snapshot).map(({namespace}) => namespace));
  return (object) => {
    const found = [...new Set(present.namesakes(object).flatMap((raw) => idOfRaw(raw).namespace || []))];
    if (stated !== undefined) {
      const isElsewhere = found.length > 0 && !found.includes(stated) && concernsMachines(object);
      if (isElsewhere && !snapshot.objects.some(({namespace}) => namespace === stated))
        throw misplaced({...object, namespace: stated}, found);
      return stated;
    }
    if (found.length > 1 && concernsMachines(object))
      throw new UserError(
        `The manifest of ${object.kind} ${object.name} names no namespace, and the dump has such an object ${inNamespaces(found)}.`,
        'Give the namespace that the manifests are applied to with -n.',
      );
    return found[0] ?? (another === undefined ? only : undefined) ?? 'default';
  };
}
