# Everything that remove and replace need with OpenShift's machine-api.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-openshift
  namespace: openshift-machine-api
rules:
- apiGroups: [machine.openshift.io]
  resources: [machines, machinesets, controlplanemachinesets, machinehealthchecks]
  verbs: [get, list, watch]
- apiGroups: [machine.openshift.io]
  resources: [machines]
  verbs: [patch, delete]
- apiGroups: ['']
  resources: [events]
  verbs: [create, list]
- apiGroups: [machine.openshift.io]
  resources: [machinesets/scale]
  verbs: [get, patch, update]
---
# Without this, the rules of every release are tried, and the older of the two mark keys is written.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-scaledown-openshift-release
rules:
- apiGroups: [config.openshift.io]
  resources: [clusteroperators]
  resourceNames: [machine-api]
  verbs: [get]
