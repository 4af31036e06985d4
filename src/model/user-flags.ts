export const DRY_RUNS = ['none', 'client', 'server'] as const;
export type DryRun = (typeof DRY_RUNS)[number];

/** The flags of this run that a suggested command has to keep, under their own names. */
export interface UserFlags {
  /** Whole words that reach the same cluster as the same user. Never a credential. */
  readonly connection?: readonly string[] | undefined;
  readonly filename?: readonly string[] | undefined;
  readonly recursive?: boolean | undefined;
  readonly now?: string | undefined;
  readonly 'capi-version'?: string | undefined;
  readonly 'capi-cluster'?: string | undefined;
  readonly 'dry-run'?: Exclude<DryRun, 'none'> | undefined;
  readonly reason?: string | undefined;
  readonly allow?: readonly string[] | undefined;
  readonly 'no-scale'?: boolean | undefined;
  readonly 'no-surge'?: boolean | undefined;
  readonly batch?: string | undefined;
  readonly 'max-deletions'?: string | undefined;
  readonly wait?: string | undefined;
  readonly timeout?: string | undefined;
  readonly drain?: boolean | undefined;
  readonly 'drain-check'?: string | undefined;
  readonly 'workload-context'?: string | undefined;
  readonly 'workload-kubeconfig'?: string | undefined;
  readonly 'workload-file'?: readonly string[] | undefined;
  readonly yes?: boolean | undefined;
}
