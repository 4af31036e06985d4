/** A change laid over a running cluster. */

import pMap from 'p-map';
import type {ChangeList} from './change-plan.js';
import {type ChangeInput, mergedHere} from './over-dump.js';
import {dependedOn, planChange} from './plan-change.js';
import {kindsToLookUp} from './edit-index.js';
import {
  concernsMachines,
  isPlatformKind,
  misplaced,
  namespacesOfGroups,
  type Submission,
  submissionsOf,
} from './submissions.js';
import {controllerNamedBy} from '../controllers/registry.js';
import type {RawObject} from '../model/decode/decoder.js';
import {describeEdited} from '../model/manifest-change.js';
import {finding} from '../model/findings.js';
import {type ApiKind, isSameKind} from '../model/kinds.js';
import {CLUSTER} from '../model/objects.js';
import {MAX_SINGLE_LOOKUPS} from '../model/reads.js';
import type {Snapshot} from '../model/snapshot.js';
import {textAt} from '../util/json.js';
import {listed} from '../util/words.js';
import {hasStatus} from '../kube/api-errors.js';
import {listAll} from '../kube/list.js';
import type {ClusterReader} from '../read/cluster/cluster-reader.js';
import {ForbiddenRead} from '../read/cluster/collector.js';
import {readScope} from '../read/cluster/groups.js';
import type {ApiSource} from '../read/cluster/source.js';
import {rehearse, type Rehearsed} from './dry-run.js';

const AT_ONCE = 8;

export async function planOverCluster(reader: ClusterReader, input: ChangeInput): Promise<ChangeList> {
  const source = await reader.source;
  const rehearseAll = (submissions: readonly Submission[]): Promise<Rehearsed[]> =>
    pMap(submissions, (one) => rehearse(source, one, input.mode), {concurrency: AT_ONCE});
  const all = submissionsOf(input.manifests, input.previous, () => reader.client.connection.namespace);
  const own = all.filter(concernsMachines);
  const first = await rehearseAll(own);
  if (input.namespace === undefined)
    await checkPlaces(
      source,
      own.filter((one, index) => one.isPlacedByDefault && !first[index]?.edit.before),
    );

  const changed = first
    .map(({edit}) => edit)
    .filter(({after, differences, isUnseen}) => !after || differences.length > 0 || isUnseen);
  const kinds = kindsToLookUp(changed);
  const wanted = kindsToLookUp(first.map(({edit}) => edit));
  const required = namespacesOfGroups(own);
  const {snapshot, isEverywhere} = await readAround(reader, required, namespacesOfGroups(all), kinds.length > 0);
  const lookUps = (
    await Promise.all(wanted.map((kind) => rawObjects(source, kind, isEverywhere ? [undefined] : required)))
  ).flat();
  const results = [
    ...first,
    ...(await rehearseAll(
      dependedOn(
        snapshot,
        all.filter((one) => !concernsMachines(one)),
      ),
    )),
  ];

  const obstacles = [...new Set(results.flatMap(({obstacle}) => obstacle ?? []))];
  const refusals = results.flatMap(({edit, refusal}) =>
    refusal === undefined
      ? []
      : [
          finding(
            'error',
            'apply-refused',
            `The server would refuse the manifest of ${describeEdited(edit)}: ${refusal}. The plan shows what it would do if it were accepted.`,
          ),
        ],
  );
  const findings = [
    ...refusals,
    ...(obstacles.length > 0 ? [mergedHere(`The server could not be asked (${listed(obstacles)})`)] : []),
    ...(kinds.length > 0 && !isEverywhere
      ? [
          finding(
            'warning',
            'not-checked',
            'Clusters in other namespaces may use a ClusterClass or template that changes. You may not list across all namespaces, so they were not checked.',
          ),
        ]
      : []),
  ];
  const method = obstacles.length + refusals.length > 0 ? 'local' : 'server';
  const edits = results.map(({edit}) => edit);
  return planChange(snapshot, {edits, lookUps, method, findings, isRefused: refusals.length > 0});
}

/** `wanted` includes `required`. Only a namespace of the latter has to be readable. */
async function readAround(
  reader: ClusterReader,
  required: readonly string[],
  wanted: readonly string[],
  needsAll: boolean,
): Promise<{snapshot: Snapshot; isEverywhere: boolean}> {
  const unlessForbidden = (error: unknown): undefined => {
    if (!(error instanceof ForbiddenRead)) throw error;
  };
  const everything =
    needsAll || wanted.length > MAX_SINGLE_LOOKUPS
      ? await reader.read({namespace: undefined, capiCluster: undefined}).catch(unlessForbidden)
      : undefined;
  if (everything) return {snapshot: everything, isEverywhere: true};
  const extras = [
    ...new Set([...wanted, ...(required.length === 0 ? [reader.client.connection.namespace] : [])]),
  ].filter((one) => !required.includes(one));
  // A refusal there would mark whole kinds as unread, so each is tried apart first.
  const open = await pMap(
    extras,
    (namespace) => reader.read({namespace, capiCluster: undefined}).then(() => [namespace], unlessForbidden),
    {
      concurrency: AT_ONCE,
    },
  );
  const namespaces = [...required, ...open.flatMap((one) => one ?? [])];
  const snapshot = await reader.collect(namespaces.length === 1 ? namespaces[0] : undefined, async (collector) => {
    await pMap(namespaces, (namespace) => readScope(collector, {namespace}), {concurrency: AT_ONCE});
  });
  return {snapshot: snapshot, isEverywhere: false};
}

/** Those that may be read. Whoever uses them copes with their absence. */
async function rawObjects(
  {client, discovery}: ApiSource,
  kind: ApiKind,
  namespaces: readonly (string | undefined)[],
  name?: string,
): Promise<RawObject[]> {
  const resource = await discovery.resourceOf(kind);
  const listIn = async (namespace: string | undefined): Promise<RawObject[]> => {
    try {
      return resource ? (await listAll(client, resource, {namespace, name}, (raw) => raw)).items : [];
    } catch (error) {
      if (hasStatus(error, 403)) return [];
      throw error;
    }
  };
  return (await Promise.all(namespaces.map(listIn))).flat();
}

/** These were not found in the context's namespace, which nobody chose for them. */
async function checkPlaces(source: ApiSource, unplaced: readonly Submission[]): Promise<void> {
  const telling = unplaced.filter((one) => controllerNamedBy(one) ?? (isSameKind(one, CLUSTER) || isPlatformKind(one)));
  await pMap(
    telling,
    async (one) => {
      const others = (await rawObjects(source, one, [undefined], one.name)).flatMap(
        (raw) => textAt(raw, 'metadata', 'namespace') ?? [],
      );
      if (others.length > 0) throw misplaced(one, others);
    },
    {concurrency: AT_ONCE},
  );
}
