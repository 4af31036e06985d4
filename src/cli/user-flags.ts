import {repeatableFlags} from '../kube/connect/connection-flags.js';
import type {Terms} from '../model/reading.js';
import type {UserFlags} from '../output/suggestions.js';
import {formatTime} from '../util/time.js';
import type {CommonFlags, SourceFlags, WorkloadFlags, WritingFlags} from './flags.js';

type ParsedFlags = Partial<CommonFlags & SourceFlags & WritingFlags & WorkloadFlags> &
  Pick<
    UserFlags,
    'batch' | 'max-deletions' | 'reason' | 'allow' | 'no-scale' | 'no-surge' | 'wait' | 'drain' | 'drain-check'
  > & {
    readonly timeout?: number | undefined;
  };

/** What suggested commands repeat. A default is left out. */
export function userFlags(flags: ParsedFlags, connection: readonly string[] = repeatableFlags(flags)): UserFlags {
  const {filename, recursive, now, reason, allow, wait, timeout, yes, 'dry-run': dryRun} = flags;
  return {
    connection,
    filename,
    recursive,
    now: now === undefined ? undefined : formatTime(now),
    'capi-version': flags['capi-version']?.text,
    'capi-cluster': flags['capi-cluster'],
    'dry-run': dryRun === 'none' ? undefined : dryRun,
    reason: reason || undefined,
    allow,
    'no-scale': flags['no-scale'],
    'no-surge': flags['no-surge'],
    batch: flags.batch,
    'max-deletions': flags['max-deletions'],
    wait: wait === 'gone' ? undefined : wait,
    timeout: timeout === undefined ? undefined : `${timeout / 1000}s`,
    yes,
    drain: flags.drain,
    'drain-check': flags['drain-check'] === 'warn' ? undefined : flags['drain-check'],
    'workload-context': flags['workload-context'],
    'workload-kubeconfig': flags['workload-kubeconfig'],
    'workload-file': flags['workload-file'],
  };
}

export function termsIn(flags: CommonFlags): Pick<Terms, 'releaseFlag' | 'capiCluster'> {
  return {releaseFlag: flags['capi-version'], capiCluster: flags['capi-cluster']};
}
