# What diff needs in a job that runs for pull requests. It only reads, and has no Secrets, ConfigMaps or KubeadmConfigs.
# Bind it with a ClusterRoleBinding, since one object can reach groups in any namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-scaledown-diff
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, machinepools, machinehealthchecks, machinedrainrules, clusters, clusterclasses]
  verbs: [get, list]
- apiGroups: [controlplane.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
  resources: ['*']
  verbs: [get, list]
# The templates only. The configs that are made from them hold join tokens.
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigtemplates, rke2configtemplates, kthreesconfigtemplates, talosconfigtemplates, k0sworkerconfigtemplates]
  verbs: [get, list]
# Who applies an object, and how.
- apiGroups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, source.toolkit.fluxcd.io]
  resources: ['*']
  verbs: [get, list]
- apiGroups: [argoproj.io]
  resources: [applications, applicationsets]
  verbs: [get, list]
- apiGroups: ['']
  resources: [namespaces]
  verbs: [get, list]
# The platforms that own a count.
- apiGroups: [provisioning.cattle.io, anywhere.eks.amazonaws.com]
  resources: [clusters]
  verbs: [get, list]
- apiGroups: [hypershift.openshift.io]
  resources: [nodepools, hostedclusters]
  verbs: [get, list]
- apiGroups: [machine.openshift.io]
  resources: [machines, machinesets, controlplanemachinesets, machinehealthchecks]
  verbs: [get, list]
# The release of Cluster API.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [capi-controller-manager, capi-kubeadm-control-plane-controller-manager]
  verbs: [get]
- apiGroups: [operator.cluster.x-k8s.io, clusterctl.cluster.x-k8s.io]
  resources: ['*']
  verbs: [get, list]
