# For the namespace of the hosted control plane, such as clusters-shop.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-hypershift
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
# Only for groups whose count is left to the autoscaler.
- apiGroups: [cluster.x-k8s.io]
  resources: [machinedeployments/scale, machinesets/scale]
  verbs: [get, patch, update]
# The release of this hosted cluster's own controller.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [cluster-api]
  verbs: [get]
---
# For the namespace of the NodePools.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-hypershift-owner
  namespace: clusters
rules:
- apiGroups: [hypershift.openshift.io]
  resources: [nodepools]
  verbs: [get, list, watch, patch]
