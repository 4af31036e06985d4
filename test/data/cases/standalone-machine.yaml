# kubectl capi-scaledown explain machine/metal-1 --now 2026-06-01T12:00:00Z --capi-version v1.13.4 -f standalone-machine.yaml
#
# Its Cluster owns it and no group does, so nothing replaces it: say that deleting it is the way.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: oak, namespace: fleet, uid: uid-oak, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  controlPlaneEndpoint: {host: oak.example.com, port: 6443}
status:
  initialization: {infrastructureProvisioned: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: metal-1
  namespace: fleet
  uid: uid-metal-1
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: oak, uid: uid-oak}
  labels: {cluster.x-k8s.io/cluster-name: oak}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-metal-1}
