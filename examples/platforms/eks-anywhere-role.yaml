# For the groups and Machines.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-eks-anywhere
  namespace: eksa-system
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, clusters, machinehealthchecks, machinedrainrules]
  verbs: [get, list, watch]
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [patch, delete]
- apiGroups: ['']
  resources: [events]
  verbs: [create, list]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [get, list, watch]
# Only for groups whose count is left to the autoscaler.
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments/scale, machinesets/scale]
  verbs: [get, patch, update]
---
# Nothing says in which namespace the Cluster is. Without this, only "default" is tried.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-scaledown-eks-anywhere-search
rules:
- apiGroups: [anywhere.eks.amazonaws.com]
  resources: [clusters]
  verbs: [list, watch]
---
# For the namespace of the Cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-eks-anywhere-owner
  namespace: default
rules:
- apiGroups: [anywhere.eks.amazonaws.com]
  resources: [clusters]
  verbs: [get, patch]
