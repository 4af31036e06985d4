# For remove --no-scale, where Git, Helm, Magnum, Tanzu or k0rdent owns the count. It can change no count.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-scaledown-marker
rules:
- apiGroups: [cluster.x-k8s.io]
  resources: [machines, machinesets, machinedeployments, clusters, machinehealthchecks, machinedrainrules]
  verbs: [get, list, watch]
- apiGroups: [cluster.x-k8s.io]
  resources: [machines]
  verbs: [patch]
- apiGroups: [controlplane.cluster.x-k8s.io]
  resources: [kubeadmcontrolplanes]
  verbs: [get, list, watch]
# These are optional. They let the chain of owners be followed further up.
- apiGroups: [helm.toolkit.fluxcd.io]
  resources: [helmreleases]
  verbs: [get, list, watch]
- apiGroups: [k0rdent.mirantis.com]
  resources: [clusterdeployments]
  verbs: [get, list, watch]
- apiGroups: [run.tanzu.vmware.com]
  resources: [tanzukubernetesclusters]
  verbs: [get, list, watch]
