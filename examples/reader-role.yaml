# Everything that reading needs in one namespace. docs/permissions.md says what each rule is for.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-reader
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, machinepools, clusters, clusterclasses, machinehealthchecks, machinedrainrules]
  verbs: [get, list]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes, rke2controlplanes, kthreescontrolplanes, taloscontrolplanes, k0scontrolplanes]
  verbs: [get, list]
# What diff renders a ClusterClass from.
- apiGroups: [controlplane.cluster.x-k8s.io, bootstrap.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanetemplates, rke2controlplanetemplates, kthreescontrolplanetemplates, k0scontrolplanetemplates,
    kubeadmconfigtemplates, rke2configtemplates, kthreesconfigtemplates, talosconfigtemplates, k0sworkerconfigtemplates]
  verbs: [get, list]
# Optional: which control plane Machines are outdated, where they do not report it.
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigs]
  verbs: [list]
# For both of those.
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: ['*']
  verbs: [get, list]
# Why a Machine went, and the recent removals that deletions lists.
- apiGroups: ['']
  resources: [events]
  verbs: [list]
