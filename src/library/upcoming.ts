import {type UpcomingListDocument, upcomingListDocument} from '../output/documents/upcoming.js';
import {findUpcoming} from '../plan/upcoming-list.js';
import {clustersWithNodes, withNodesOf} from '../read/objects/nodes-of.js';
import {noNodesIn, workloadOf} from '../read/objects/workload-of.js';
import {printed, snapshotFrom} from './on-objects.js';
import {foundIn, type KubernetesObject, type UpcomingOptions, upcomingRequestOf} from './options.js';

/** The Machines that will go if nobody does anything: what `upcoming -o json` prints for a dump of these objects. */
export function upcoming(
  objects: readonly KubernetesObject[],
  options: UpcomingOptions & {readonly nodes?: readonly KubernetesObject[] | undefined} = {},
): UpcomingListDocument {
  return printed(options, (flags) => {
    const request = upcomingRequestOf(options);
    const snapshot = snapshotFrom(foundIn(objects, 'objects'), options, options.namespace, request.target);
    const source = 'the array of Nodes';
    const world = options.nodes && {
      snapshot,
      source,
      workload:
        options.nodes.length > 0 ? workloadOf(foundIn(options.nodes, 'Nodes'), source).workload : noNodesIn(source),
    };
    const known = world
      ? withNodesOf(
          snapshot,
          clustersWithNodes(snapshot).map((member) => ({member, world})),
        )
      : snapshot;
    return upcomingListDocument(findUpcoming(known, request), flags);
  });
}
