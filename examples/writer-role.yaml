# Everything that mark, unmark and remove need in one namespace. docs/permissions.md says what each rule is for.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-writer
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, machinepools, clusters]
  verbs: [list, watch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [list, watch]
# Marks.
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [patch]
# Counts, for remove.
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments/scale, machinesets/scale]
  verbs: [patch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes/scale]
  verbs: [patch]
# Counts in a ClusterClass topology. This allows any edit of a Cluster, so leave it out if you use none.
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [patch]
