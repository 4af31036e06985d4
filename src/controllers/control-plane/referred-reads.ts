/** Reads the objects that members refer to, such as their infrastructure machines, in as few lists as will do. */
import {LABEL} from '../../model/keys.js';
import {kindId} from '../../model/kinds.js';
import type {Identity, Machine, Reference} from '../../model/objects.js';
import {type Filter, inCluster, type Read, type ReadRound} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {groupBy} from '../../util/collections.js';

interface Wanted extends Reference, Identity {
  readonly clusterName: string;
}

/** Two rounds: by the labels that such objects normally carry, and then without them for any that did not turn up. */
export function referredReads<About>(
  referrers: (about: About, known: Snapshot) => readonly Machine[],
  references: (machine: Machine) => readonly (Reference | undefined)[],
): ReadRound<About>[] {
  const wantedByKind = (about: About, known: Snapshot): Wanted[][] => {
    const wanted = referrers(about, known).flatMap((machine) =>
      references(machine).flatMap((one) =>
        one ? [{...one, namespace: machine.namespace, clusterName: machine.clusterName}] : [],
      ),
    );
    return [...groupBy(wanted, kindId).values()];
  };
  const byLabels: ReadRound<About> = (about, known) =>
    wantedByKind(about, known).flatMap((wanted) =>
      narrowest(wanted, known, (filter) => ({...filter, selector: LABEL.controlPlane})),
    );
  // An object that does not exist counts as matching, so one that only lacks the labels must not pass for that.
  const withoutLabels: ReadRound<About> = (about, known) =>
    wantedByKind(about, known)
      .filter((wanted) => wanted.some((one) => !known.gap(one) && !known.get(one, one.namespace, one.name)))
      .flatMap((wanted) => narrowest(wanted, known, ({namespace}) => ({namespace})));
  return [byLabels, withoutLabels];
}

function narrowest([first, ...others]: readonly Wanted[], known: Snapshot, adjust: (filter: Filter) => Filter): Read[] {
  if (!first) return [];
  const isOneCluster = others.every(
    (one) => one.clusterName === first.clusterName && one.namespace === first.namespace,
  );
  const filter = isOneCluster ? inCluster(first.namespace, first.clusterName) : {namespace: known.origin.namespace};
  return [{type: first, filter: adjust(filter), takesAnyKind: true}];
}
