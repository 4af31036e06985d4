# What a drain forecast reads in a workload cluster. docs/drain.md says what is lost without each rule.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: capi-scaledown-workload
rules:
- apiGroups: [""]
  resources: [nodes, pods, namespaces, persistentvolumeclaims, persistentvolumes]
  verbs: [list]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list]
- apiGroups: [apps]
  resources: [daemonsets, replicasets, statefulsets]
  verbs: [list]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list]
- apiGroups: [storage.k8s.io]
  resources: [volumeattachments]
  verbs: [list]
