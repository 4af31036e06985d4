/** A change judged by its old and new manifests alone. The old ones stand for the cluster, so there are counts but no Machines. */

import {autoscalerBounds} from '../controllers/annotations.js';
import {releaseOf} from '../controllers/groups.js';
import {controllerOf} from '../controllers/registry.js';
import {kindOfRaw, type RawObject} from '../model/decode/decoder.js';
import {finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {describeEdited, keyOf, objectIdOf} from '../model/manifest-change.js';
import {type ApiObject, CLUSTER, isA, isGroup} from '../model/objects.js';
import type {Terms} from '../model/reading.js';
import {Snapshot} from '../model/snapshot.js';
import type {ImpliedGroup} from '../owners/count-effects.js';
import {OWNER_EDITS} from '../owners/judges.js';
import {ownershipOf} from '../owners/ownership.js';
import {completed} from '../plan/plan.js';
import {createDecoder, type Found} from '../read/objects/snapshot-of.js';
import {isUnfilledTemplate, unfilledManifest} from '../read/objects/unpack.js';
import {UserError} from '../util/errors.js';
import {MalformedObject} from '../util/schema.js';
import {listedWith} from '../util/words.js';
import {type ChangeList, hasKnownCount} from './change-plan.js';
import {Change} from './change.js';
import {planChange} from './plan-change.js';
import type {Planner} from './plan-touched.js';
import {idOfRaw, Present} from './present.js';
import {type ChangeInput, isMachineKind, submissionsOf} from './submissions.js';

export function planOverManifests(input: ChangeInput, terms: Omit<Terms, 'origin'>): ChangeList {
  const submissions = submissionsOf(input, () => input.namespace ?? 'default');
  const earlier = submissions.flatMap(({previous: raw, file}) => (raw ? [{raw, file}] : []));
  const implied = earlier.flatMap(({raw, file}) =>
    OWNER_EDITS.flatMap((edits) => edits.impliedGroups?.(idOfRaw(raw), raw) ?? []).map((group) => ({
      raw: manifestOf(group),
      file,
    })),
  );
  const snapshot = new Snapshot({
    ...terms,
    origin: {isLive: false, description: 'the old manifests', namespace: undefined, connection: []},
    objects: decoded([...earlier, ...implied]),
    installations: [],
    servedApis: [],
    coverage: new Map(),
  });
  const basis =
    'No cluster or dump was read, so this assumes that the cluster is as the old manifests say, and names no Machine.';
  const list = planChange(new Change(snapshot, new Present(earlier.map(({raw}) => raw)), input, submissions), {
    method: 'manifests',
    extent: 'manifests',
    findings: [finding('info', 'merged-locally', basis)],
    planner: planByCount,
  });

  const uncounted = list.plans.filter(
    ({group, causes}) => !hasKnownCount(group) && causes.some(({effect}) => effect !== 'rollout'),
  );
  if (uncounted.length === 0) return list;
  const message = `The old manifests do not say how many Machines ${listedWith(
    uncounted.map(({group}) => targetName(group)),
    'has',
    'have',
  )}, so any number may go. Compare with the cluster or with a dump, without --local.`;
  return {...list, findings: [finding('warning', 'not-checked', message), ...list.findings], isPartial: true};
}

function manifestOf({
  type,
  namespace,
  name,
  clusterName,
  replicas,
  version,
  strategy,
  labels,
  annotations,
}: ImpliedGroup): RawObject {
  return {
    apiVersion: `${type.apiGroup}/v1beta1`,
    kind: type.kind,
    metadata: {namespace, name, labels, annotations},
    spec: {clusterName, replicas, version, strategy, template: {spec: {version}}},
  };
}

function decoded(found: readonly Found[]): ApiObject[] {
  const decoder = createDecoder();
  const objects = found
    .filter(({raw}) => decoder.typeOf(kindOfRaw(raw)) && !isMachineKind(kindOfRaw(raw)))
    .map(({raw, file}) => {
      try {
        return decoder.decode(raw);
      } catch (error) {
        if (!(error instanceof MalformedObject)) throw error;
        if (isUnfilledTemplate(JSON.stringify(raw))) throw unfilledManifest(file);
        throw new UserError(
          `The old manifest of ${describeEdited(idOfRaw(raw))} is not valid: ${error.message}.`,
          'Compare with the cluster or with a dump, without --local.',
        );
      }
    });
  // Only its Cluster says whose a control plane is.
  const clusters = objects.filter((object) => isA(object, CLUSTER));
  const names = new Map(
    clusters.flatMap(({namespace, name, controlPlaneRef}) =>
      controlPlaneRef ? [[keyOf({...controlPlaneRef, namespace}), name]] : [],
    ),
  );
  return objects.map((object) => {
    if (!isGroup(object)) return object;
    const replicas = object.statesCount ? object.replicas : Math.max(autoscalerBounds(object)?.min ?? 1, 1);
    return {...object, replicas, clusterName: names.get(keyOf(objectIdOf(object.type, object))) ?? object.clusterName};
  });
}

const planByCount: Planner = (snapshot, group, {replicas = group.replicas}) => {
  const problem = controllerOf(group).whyInvalid?.(group, replicas);
  return completed({
    snapshot,
    group,
    release: releaseOf(snapshot, group),
    ownership: ownershipOf(snapshot, group),
    subject: 'change',
    labels: [],
    replicas: {current: group.replicas, desired: replicas},
    policy: null,
    isPolicyWhatIf: false,
    certainty: 'unknown',
    state: {
      isPaused: false,
      held: [],
      outdated: [],
      isRollingOut: false,
      isScalingDown: false,
      isIncomplete: false,
      isDoomed: false,
      isLeftToProvider: true,
      dependsOnRelease: false,
      isCountInDoubt: false,
      mayLoseMore: false,
    },
    machines: [],
    machineSets: [],
    steps: [],
    failureDomains: [],
    findings: problem
      ? [finding('error', 'invalid-replicas', `${replicas} is not a valid count for ${targetName(group)}: ${problem}.`)]
      : [],
  });
};
