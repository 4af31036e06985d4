/** A change laid over a running cluster. */

import pMap from 'p-map';
import {tracedOf} from '../model/applying.js';
import {type Finding, finding} from '../model/findings.js';
import {describeEdited, type Edit, keyOf} from '../model/manifest-change.js';
import {MAX_SINGLE_LOOKUPS} from '../model/reads.js';
import {Snapshot} from '../model/snapshot.js';
import {OWNER_EDITS} from '../owners/judges.js';
import {ClusterReader} from '../read/cluster/cluster-reader.js';
import {ForbiddenRead} from '../read/cluster/collector.js';
import {readScope} from '../read/cluster/groups.js';
import {listed} from '../util/words.js';
import type {ChangeList} from './change-plan.js';
import {Change} from './change.js';
import {rehearse, type Rehearsed} from './dry-run.js';
import {AT_ONCE, withWanted} from './fetch-wanted.js';
import {appliersOf} from './holders.js';
import {isInstallation} from './installations.js';
import {mergedHere} from './over-dump.js';
import {checkPlaces, placed} from './placement.js';
import {gather, planChange} from './plan-change.js';
import {Present} from './present.js';
import {
  type ChangeInput,
  concernsMachines,
  isContainer,
  isUnchanged,
  namespacesOfGroups,
  standsForMachines,
  type Submission,
  submissionsOf,
} from './submissions.js';
import type {Extent} from './unmatched-edits.js';

export async function planOverCluster(reader: ClusterReader, input: ChangeInput): Promise<ChangeList> {
  const source = await reader.source;
  const present = new Present();
  const written = submissionsOf(input, () => reader.client.connection.namespace);
  const submissions = await withWanted(source, present, () => {
    const all = placed(written, present);
    for (const one of all.filter(concernsMachines)) present.get(one, one.version);
    return all;
  });
  checkPlaces(submissions, present);

  const {snapshot, extent} = await readAround(reader, submissions, present);
  const merged = await withWanted(source, present, () => {
    const change = new Change(snapshot, present, input, submissions);
    gather(change, extent);
    return change;
  });
  // Kubernetes' own kinds have no webhooks of interest, and a ConfigMap is better kept out of the server's audit log.
  const worthAsking = submissions.filter(
    (one) => one.apiGroup.includes('.') && !isContainer(one) && (concernsMachines(one) || !isUnchanged(one)),
  );
  const known = new Map(merged.known.map((edit) => [keyOf(edit), edit]));
  const results = await pMap(
    worthAsking.flatMap((one) => {
      const edit = known.get(keyOf(one)) ?? (concernsMachines(one) ? merged.editOf(one) : undefined);
      return edit ? [{edit, version: one.version}] : [];
    }),
    async ({edit, version}): Promise<Rehearsed> => {
      if (isJudgedByChanged(merged, edit)) return {edit};
      if (present.peek(edit)) return rehearse(source, edit, version);
      return edit.isUnseen ? {edit, obstacle: `you may not read ${edit.kind}s`} : {edit};
    },
    {concurrency: AT_ONCE},
  );

  const obstacles = [...new Set(results.flatMap(({obstacle}) => obstacle ?? []))];
  const refusals = results.flatMap(({edit, refusal}) => (refusal === undefined ? [] : [refusalFinding(edit, refusal)]));
  const rehearsed = new Map(results.map(({edit}) => [keyOf(edit), edit]));
  const request = {
    method: obstacles.length + refusals.length > 0 ? 'local' : 'server',
    extent,
    findings: [
      ...refusals,
      ...(obstacles.length > 0 ? [mergedHere(`The server could not be asked (${listed(obstacles)})`)] : []),
    ],
    isRefused: refusals.length > 0,
  } as const;
  return withWanted(source, present, () =>
    planChange(new Change(snapshot, present, input, submissions, rehearsed), request),
  );
}

/** The server would default and check it by an object that is about to change, and so give the wrong answer. */
function isJudgedByChanged(change: Change, edit: Edit): boolean {
  return OWNER_EDITS.some((edits) => {
    const judge = edit.after && edits.judgedBy?.(edit, edit.after);
    const other = judge && change.submissionOf(judge) && change.editOf(judge);
    return other && (!other.before || other.differences.length > 0);
  });
}

function refusalFinding(edit: Edit, refusal: string): Finding {
  const message = `The manifest of ${describeEdited(edit)} would be refused: ${refusal}. The reason may quote a secret, so read it with kubectl apply --dry-run=server. The plan shows what the manifest would do if it were accepted.`;
  return finding('error', 'apply-refused', message);
}

/** A group and its Cluster reach only their own namespace. Anything else may reach any. */
async function readAround(
  reader: ClusterReader,
  submissions: readonly Submission[],
  present: Present,
): Promise<{snapshot: Snapshot; extent: Extent}> {
  const unlessForbidden = (error: unknown): undefined => {
    if (!(error instanceof ForbiddenRead)) throw error;
  };
  const required = namespacesOfGroups(
    submissions.filter(
      (one) => standsForMachines(one) || (concernsMachines(one) && !isInstallation(one) && !one.isPlacedByDefault),
    ),
  );
  const wanted = namespacesOfGroups(submissions);
  const isHeld = (one: Submission): boolean =>
    appliersOf(tracedOf(one, present.peek(one))).some(({holder}) => holder.links.length > 0);
  const needsAll = submissions.some((one) =>
    standsForMachines(one) ? isHeld(one) && !one.previous : !isUnchanged(one),
  );
  const everything =
    needsAll || wanted.length > MAX_SINGLE_LOOKUPS
      ? await reader.read({namespace: undefined, capiCluster: undefined}).catch(unlessForbidden)
      : undefined;
  if (everything) return {snapshot: everything, extent: 'everything'};

  const extras = [
    ...new Set([...wanted, ...(required.length === 0 || needsAll ? [reader.client.connection.namespace] : [])]),
  ].filter((one) => !required.includes(one));
  // A refusal there would mark whole kinds as unread, so each is tried apart first.
  const open = await pMap(
    extras,
    (namespace) => reader.read({namespace, capiCluster: undefined}).then(() => [namespace], unlessForbidden),
    {concurrency: AT_ONCE},
  );
  const namespaces = [...required, ...open.flatMap((one) => one ?? [])];
  const snapshot = await reader.collect(namespaces.length === 1 ? namespaces[0] : undefined, async (collector) => {
    await pMap(namespaces, (namespace) => readScope(collector, {namespace}), {concurrency: AT_ONCE});
  });
  return {snapshot, extent: needsAll ? 'part' : 'everything'};
}
