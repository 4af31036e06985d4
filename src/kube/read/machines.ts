import {MACHINE, type Machine} from '../../model/objects.js';
import {inCluster, machinesIn} from '../../model/reads.js';
import {isCalled, type MachineSelection} from '../../model/selection.js';
import {uniqueBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {hasStatus} from '../api-errors.js';
import type {Collector} from './collector.js';
import {readCluster, type Scope} from './groups.js';

/** Past this many, one list of the namespace is cheaper than a request for each name. */
const MAX_SINGLE_LOOKUPS = 8;

/** Reads the Machines that a selection may mean, and their groups. Returns those that its selector matches. */
export async function readSelected(
  collector: Collector,
  {namespace, capiCluster}: Scope,
  {words, selector}: MachineSelection,
): Promise<Machine[]> {
  const filter = inCluster(namespace, capiCluster);
  const readAll = (): Promise<Machine[]> => collector.list(machinesIn(filter));
  const readNamed = async (): Promise<Machine[]> => {
    // Only a name can be looked up. A Node, a provider ID or an address takes a search.
    if (words.length > MAX_SINGLE_LOOKUPS || words.some(({type}) => type !== MACHINE)) return readAll();
    const found = await Promise.all(words.map(({name}) => collector.list(machinesIn({...filter, name}))));
    return found.some((matches) => matches.length === 0) ? readAll() : found.flat();
  };
  const readMatching = async (): Promise<Machine[]> => {
    try {
      return selector === undefined ? [] : await collector.list(machinesIn({...filter, selector}));
    } catch (error) {
      if (!hasStatus(error, 400)) throw error;
      throw new UsageError(
        `The selector is not valid: ${error.serverMessage}.`,
        'Give one such as -l pool=batch,tier!=gold.',
      );
    }
  };

  const [candidates, selected] = await Promise.all([readNamed(), readMatching()]);
  const meant = [...selected, ...candidates.filter((machine) => words.some((word) => isCalled(machine, word)))];
  await Promise.all(uniqueBy(meant, ({clusterName}) => clusterName).map((machine) => readCluster(collector, machine)));
  return selected;
}
