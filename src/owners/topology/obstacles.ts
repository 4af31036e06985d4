/** Why a change would not go through as it is written, for a whole Cluster. */

import {printableField, printableName} from '../../model/field-names.js';
import {describeEdited, type Edit, keyOf} from '../../model/manifest-change.js';
import {isWithin} from '../../util/differences.js';
import {isEqual} from '../../util/json.js';
import {
  problemsOfClass,
  problemsOfEntries,
  problemsOfMove,
  problemsOfVariables,
  problemsOfVersion,
} from './admission.js';
import {type ClusterChange, slotIn, slotOf} from './cluster-change.js';
import type {ClusterClass} from './cluster-class.js';
import {KUBEADM_TEMPLATES, whatIsRejected} from './copies.js';
import type {Rendering} from './renderer.js';

export interface Obstacle {
  readonly edit: Edit;
  readonly code: 'apply-refused' | 'stalled';
  /** A sentence. */
  readonly cause: string;
}

/** The first problem that was not there before. One that was has evidently stopped nothing. */
function firstNew(now: readonly string[], earlier: () => readonly string[]): string | undefined {
  const known = now.length > 0 ? earlier() : [];
  return now.find((problem) => !known.includes(problem));
}

function refused(edit: Edit | undefined, problem: () => string | undefined): Obstacle | undefined {
  const why = edit && !edit.isAccepted ? problem() : undefined;
  return edit && why
    ? {edit, code: 'apply-refused', cause: `The server would refuse ${describeEdited(edit)}: ${why}.`}
    : undefined;
}

function stalls(edit: Edit | undefined, why: string | undefined, verb = 'would'): Obstacle | undefined {
  const cause = `The topology ${verb} stall, and apply no change until this is mended: ${why ?? ''}.`;
  return edit && why ? {edit, code: 'stalled', cause} : undefined;
}

export function obstacleTo(change: ClusterChange): Obstacle | undefined {
  return change.proposal.memo(change, () => refusalOf(change) ?? stallOf(change));
}

function refusalOf({
  proposal,
  renderer,
  before,
  after,
  ofCluster,
  ofClass,
  ofSources,
}: ClusterChange): Obstacle | undefined {
  const [from, to] = [before.clusterClass, after.clusterClass];
  const isSameClass = from && to && keyOf(from) === keyOf(to);
  const problemsIn = (one: ClusterClass | undefined): string[] =>
    one ? proposal.memo(one, () => problemsOfClass(one, renderer)) : [];
  const ofBoth = (): string | undefined => from && to && [...problemsOfMove(from, to), ...problemsOfEntries(after)][0];
  const fixed = ofSources.find(
    ({kind, differences}) =>
      kind === KUBEADM_TEMPLATES[1] && differences.some(({field}) => isWithin(field, 'spec.template.spec')),
  );
  const setsVariables = ofCluster?.differences.some(({field}) => /\.(variables|class(Ref)?)\b/.test(field));
  return (
    refused(ofClass, () => firstNew(problemsIn(to), () => (isSameClass ? problemsIn(from) : []))) ??
    refused(fixed, () => 'its content cannot be edited, so give it a new name') ??
    refused(isSameClass ? (ofClass ?? ofCluster) : ofCluster, ofBoth) ??
    refused(ofCluster, () => problemsOfVersion(before, after, proposal.snapshot)[0]) ??
    refused(setsVariables ? ofCluster : undefined, () =>
      firstNew(problemsOfVariables(after), () => problemsOfVariables(before)),
    )
  );
}

function stallOf(change: ClusterChange): Obstacle | undefined {
  const {renderer, before, after, ofCluster, ofClass, ofSources} = change;
  const removed = [ofClass, ...ofSources].find((edit) => edit && !edit.after);
  if (removed) {
    const verb = removed.keeping ? 'may' : 'would';
    return stalls(removed, `the manifests lack ${describeEdited(removed)}, which is still in use`, verb);
  }
  const ofVariables = stalls(
    ofClass,
    ofClass && firstNew(problemsOfVariables(after), () => problemsOfVariables(before)),
  );
  if (ofVariables || after.clusterClass?.external.length) return ofVariables;
  const edit = ofClass ?? ofCluster ?? ofSources[0];
  for (const entry of after.entries.values()) {
    for (const recipe of entry.groupClass?.recipes ?? []) {
      const outcome = renderer.render(slotOf(after, entry, recipe));
      const earlier = slotIn(before, entry, recipe.part);
      const old = earlier && renderer.render(earlier);
      if (outcome === old) continue;
      // A template that no server has stored lacks its provider's defaults, which a patch may rely on.
      const isStored =
        !change.proposal.isByManifests &&
        !ofSources.some((one) => !one.isAccepted && keyOf(one) === keyOf(recipe.source));
      if (outcome.type === 'fails' && !isEqual(outcome, old))
        return stalls(edit, outcome.cause, isStored ? 'would' : 'may');
      if (outcome.type !== 'rendered') continue;
      const rejected = stalls(edit, rejectedWrite(outcome, old?.type === 'rendered' ? old : undefined), 'may');
      if (rejected) return rejected;
    }
  }
  return undefined;
}

function rejectedWrite({writes, template}: Rendering, old: Rendering | undefined): string | undefined {
  for (const write of writes) {
    const what = whatIsRejected(write, template, old?.template);
    if (what && !old?.writes.some((one) => isEqual(one, write)))
      return `patch ${printableName(write.patch)} writes ${what} to ${printableField(write.path.join('.'))}`;
  }
  return undefined;
}
