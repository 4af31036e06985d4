# A commit to the fleet in fleet.yaml, as kustomize or helm template would render it.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-web
  namespace: fleet
spec:
  clusterName: prod
  replicas: 4
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: prod-cp
  namespace: fleet
spec:
  replicas: 5
  version: v1.35.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-gpu
  namespace: fleet
spec:
  clusterName: prod
  replicas: 2
