# Everything that mark, unmark, remove and replace need in one namespace. docs/permissions.md says what each rule is for.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-writer
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, machinepools, clusters, machinehealthchecks, machinedrainrules]
  verbs: [get, list, watch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes, rke2controlplanes, kthreescontrolplanes, taloscontrolplanes, k0scontrolplanes]
  verbs: [get, list, watch]
# Marks, holds and notes.
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [patch]
# remove and replace delete the named Machines themselves. Without this they go by marks, where they can.
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [delete]
# The record of each removal.
- apiGroups: ['']
  resources: [events]
  verbs: [create, list]
# Counts. remove needs patch; the kubectl scale that is suggested needs get and update.
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments/scale, machinesets/scale]
  verbs: [get, patch, update]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes/scale, kthreescontrolplanes/scale, taloscontrolplanes/scale, k0scontrolplanes/scale]
  verbs: [get, patch, update]
# RKE2 has no scale subresource. This allows any edit of its control planes, so leave it out if you run none.
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [rke2controlplanes]
  verbs: [patch]
# Counts in a ClusterClass topology. This allows any edit of a Cluster, so leave it out if you use none.
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [patch]

# Optional: replace checks that the templates of a new Machine exist.
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources: ['*']
  verbs: [get]
- apiGroups: [bootstrap.cluster.x-k8s.io]
  resources: [kubeadmconfigtemplates]
  verbs: [get]
