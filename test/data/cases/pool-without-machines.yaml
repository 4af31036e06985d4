# kubectl capi-scaledown explain node/node-2 --now 2026-06-01T12:00:00Z -f pool-without-machines.yaml
#
# The Node is listed in the MachinePool's status, so show that pool.
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: oak, namespace: fleet, uid: uid-oak, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  controlPlaneEndpoint: {host: oak.example.com, port: 6443}
status: {infrastructureReady: true}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata: {name: managed, namespace: fleet, uid: uid-managed, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  clusterName: oak
  replicas: 2
  template:
    spec: {clusterName: oak}
status:
  replicas: 2
  nodeRefs:
  - {kind: Node, name: node-1}
  - {kind: Node, name: node-2}
