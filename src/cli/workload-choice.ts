import {DUMP_WORKLOAD} from '../snapshot/workload.js';
import {UsageError} from '../util/errors.js';
import type {SourceFlags, WorkloadFlags} from './flags.js';

export function namesWorkload(flags: WorkloadFlags): boolean {
  return (flags['workload-context'] ?? flags['workload-kubeconfig'] ?? flags['workload-file']) !== undefined;
}

/** Before anything is read. */
export function checkWorkloadFlags(flags: WorkloadFlags & Partial<SourceFlags>): void {
  const {'workload-context': context, 'workload-kubeconfig': kubeconfig, 'workload-file': files, filename} = flags;
  // An unset shell variable must not select the current context.
  if (context === '' || kubeconfig === '')
    throw new UsageError('A --workload flag is empty.', 'Give it a value, or leave it out.');
  if (files && (context ?? kubeconfig))
    throw new UsageError('--workload-file and a live workload cluster are both named.', 'Keep one of them.');
  if (filename && !files)
    throw new UsageError(
      'With -f no cluster is contacted, so a forecast needs a dump of the workload cluster too.',
      `Pass it with --workload-file. Make it there with: ${DUMP_WORKLOAD}`,
    );
  if (filename?.includes('-') && files?.includes('-'))
    throw new UsageError('Only one of -f and --workload-file can be standard input.', 'Save the other to a file.');
}
