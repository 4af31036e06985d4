/** A Kubernetes object or List, as the API server returns it. */
export type KubernetesObject = object;

export interface CommonOptions {
  /** Apply the rules of this Cluster API release, such as `v1.10.2`, instead of detecting it. */
  readonly capiVersion?: string | undefined;
  /** Look only at this Cluster. */
  readonly capiCluster?: string | undefined;
  /** Measure ages at this time, which is a Date or an RFC 3339 string. The default is the present. */
  readonly now?: Date | string | undefined;
}

export interface ExplainOptions extends CommonOptions {
  /** A group or Machine as on the command line, such as `md/web` or `node/ip-10-0-1-17`. Without one, every group is planned. */
  readonly target?: string | undefined;
  /** The count to scale the target to. */
  readonly replicas?: number | undefined;
  /** Plan as if the workers had this delete policy. */
  readonly policy?: 'Random' | 'Newest' | 'Oldest' | undefined;
  /** Look only in this namespace. */
  readonly namespace?: string | undefined;
}

export interface DiffOptions extends CommonOptions {
  /** The manifests before the change. What only they have counts as deleted. */
  readonly previous?: readonly KubernetesObject[] | undefined;
  /** The namespace of manifests that name none. */
  readonly namespace?: string | undefined;
  /** Merge as a server-side apply by this field manager would. Without it, the apply is client-side. */
  readonly serverSideManager?: string | undefined;
  /** The objects of the workload cluster. With them, the plans have a drain forecast. */
  readonly workload?: readonly KubernetesObject[] | undefined;
}
