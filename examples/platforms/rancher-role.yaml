# Everything that remove and replace need under Rancher.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-rancher
  namespace: fleet-default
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
# This allows any edit of a cluster. A Cluster Owner has it already for their own, which is enough.
- apiGroups: [provisioning.cattle.io]
  resources: [clusters]
  verbs: [get, list, watch, patch]
