/** Conditions are the bulk of a fleet's status, so only those that a rule or a finding asks about are kept. */

export const CONDITION_TYPES = [
  ...(['Available', 'NodeHealthy', 'HealthCheckSucceeded', 'OwnerRemediated', 'UpToDate', 'Paused'] as const),
  ...([
    'APIServerPodHealthy',
    'ControllerManagerPodHealthy',
    'SchedulerPodHealthy',
    'EtcdPodHealthy',
    'EtcdMemberHealthy',
  ] as const),
  ...([
    'NodeKubeadmLabelsAndTaintsSet',
    'Deleting',
    'DrainingSucceeded',
    'VolumeDetachSucceeded',
    'InfrastructureReady',
  ] as const),
];

export type ConditionType = (typeof CONDITION_TYPES)[number];

export interface Condition {
  readonly type: ConditionType;
  readonly status: string;
  readonly reason: string | undefined;
  readonly message: string | undefined;
}
