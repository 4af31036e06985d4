/** kubectl's own flags, under their own names. */
export interface ConnectionFlags {
  readonly namespace?: string | undefined;
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  readonly cluster?: string | undefined;
  readonly user?: string | undefined;
  readonly server?: string | undefined;
  readonly token?: string | undefined;
  readonly as?: string | undefined;
  readonly 'as-group'?: readonly string[] | undefined;
  readonly 'as-uid'?: string | undefined;
  readonly 'as-user-extra'?: readonly string[] | undefined;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly kuberc?: string | undefined;
  readonly 'disable-compression'?: boolean | undefined;
  readonly 'certificate-authority'?: string | undefined;
  readonly 'client-certificate'?: string | undefined;
  readonly 'client-key'?: string | undefined;
  readonly 'tls-server-name'?: string | undefined;
  readonly 'insecure-skip-tls-verify'?: boolean | undefined;
}

const REPEATABLE: readonly (keyof ConnectionFlags)[] = [
  'kubeconfig',
  'context',
  'cluster',
  'user',
  'server',
  'as',
  'as-group',
  'as-uid',
  'as-user-extra',
  'kuberc',
  'certificate-authority',
  'client-certificate',
  'client-key',
  'tls-server-name',
  'insecure-skip-tls-verify',
];

/** The words that repeat the user's choice of cluster and identity. They never hold a credential, not even one in an address. */
export function repeatableFlags(given: ConnectionFlags): string[] {
  const flags = {...given, server: given.server?.replace(/(^|\/\/)[^/]*@/, '$1').replace(/[?#].*/s, '')};
  return REPEATABLE.flatMap((name) =>
    [flags[name] ?? []]
      .flat()
      .flatMap((value) => (value === true ? [`--${name}`] : value ? [`--${name}=${value}`] : [])),
  );
}
