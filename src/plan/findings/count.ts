/** Findings about the replica count itself: who owns it, and what it may be. */
import {explainCommand} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {deploymentOfSet} from '../../controllers/common/workers/membership.js';
import {WORKER_RULES} from '../../controllers/common/workers/rules.js';
import {whyInvalid} from '../../controllers/kubeadm/counts.js';
import type {Finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import type {GroupObject} from '../../model/objects.js';
import {scaleCommand, type Ownership} from '../../owners/ownership.js';

export function countFindings(scaleDown: ScaleDown): Finding[] {
  const {group} = scaleDown;
  if (group.kind === 'OtherControlPlane') return [];
  return [ownedElsewhere, possiblyInGit, autoscaled, invalidCount, withheld].flatMap((find) =>
    find({...scaleDown, group}),
  );
}

function describeOwner({via, owner: {kind, name}}: Ownership): string | undefined {
  return {
    itself: undefined,
    deployment: `MachineDeployment ${name} owns the count.`,
    topology: `The topology of Cluster ${name} owns the count.`,
    unread: `The topology of Cluster ${name}, which was not read, may own the count.`,
    controller: `${kind} ${name} controls this group: change the count there.`,
    gitops: `${kind === 'ArgoCD' ? 'Argo CD' : kind} (${name}) manages the count: change it in Git.`,
    external: `Something outside Cluster API${name ? ` (${name})` : ''} sizes this pool.`,
  }[via];
}

function ownedElsewhere({inventory, group, ownership, desired, policy}: ScaleDown<GroupObject>): Finding[] {
  const owner = describeOwner(ownership);
  if (!owner) return [];
  const deployment = group.kind === 'MachineSet' ? deploymentOfSet(inventory, group) : undefined;
  const isSound = !policy && (group.kind !== 'KubeadmControlPlane' || !whyInvalid(group, desired));
  const scale = isSound ? scaleCommand(inventory, ownership, desired) : null;
  const fix = deployment ? explainCommand(inventory, deployment) : scale;
  const message = `${owner} Scaling ${targetName(group)} directly would be undone, perhaps after Machines are lost.`;
  return [finding('info', 'replicas-owned-elsewhere', message, {fix})];
}

const GITOPS_TRACES = /^(kustomize\.toolkit\.fluxcd\.io|helm\.toolkit\.fluxcd\.io|argocd\.argoproj\.io)\//;

function possiblyInGit({group, ownership: {field}}: ScaleDown<GroupObject>): Finding[] {
  if (!field || group.replicaManagers) return [];
  const trace = Object.keys({...field.object.labels, ...field.object.annotations}).find((key) =>
    GITOPS_TRACES.test(key),
  );
  const message = `${trace ?? ''} suggests that GitOps manages ${targetName(field.object)}. Whether that includes the count shows only in a dump made with --show-managed-fields.`;
  return trace ? [finding('info', 'not-checked', message)] : [];
}

function autoscaled({inventory, group, desired, isCountAskedFor}: ScaleDown<GroupObject>): Finding[] {
  if (group.kind === 'KubeadmControlPlane') return [];
  // A MachineDeployment copies its annotations to its sets, but the bounds are its own.
  const top = (group.kind === 'MachineSet' && deploymentOfSet(inventory, group)) || group;
  const [min, max] = [top.annotations[ANNOTATION.autoscalerMin], top.annotations[ANNOTATION.autoscalerMax]];
  if (min === undefined || max === undefined) return [];
  const total = top.replicas - group.replicas + desired;
  const managed = `The cluster autoscaler manages this group (${min} to ${max} replicas), and may raise the count again.`;
  const tooLow = `A count of ${total} is below the autoscaler's minimum of ${min}, which Cluster API does not enforce.`;
  return [
    finding('info', 'autoscaled', managed),
    ...(total < Number(min) ? [finding(isCountAskedFor ? 'warning' : 'info', 'below-autoscaler-min', tooLow)] : []),
  ];
}

function invalidCount({group, desired, isCountAskedFor}: ScaleDown<GroupObject>): Finding[] {
  const problem = group.kind === 'KubeadmControlPlane' ? whyInvalid(group, desired) : undefined;
  const message = `${desired} is not a valid count for ${targetName(group)}: ${problem ?? ''}.`;
  return problem ? [finding(isCountAskedFor ? 'error' : 'info', 'invalid-replicas', message)] : [];
}

function withheld({group, ownership: {field}, release}: ScaleDown<GroupObject>): Finding[] {
  const wanted = field?.object.kind === 'Cluster' ? field.object.topology?.version : undefined;
  const withholds = WORKER_RULES.during(release.range).some(({rules}) => rules.topologyWithholdsDuringUpgrade);
  if (!wanted || wanted === group.version || !withholds) return [];
  const message = `The topology is upgrading to ${wanted} and holds back changes to ${targetName(group)} until its turn. A new count lands then, with the rollout, and other Machines may go.`;
  return [finding('warning', 'scale-withheld', message)];
}
