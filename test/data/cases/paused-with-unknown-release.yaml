# kubectl capi-scaledown explain md/pool --now 2026-06-01T12:00:00Z -f paused-with-unknown-release.yaml
#
# Before v1.9 pool-a goes on resuming, and from v1.9 pool-c. Name both, with version-matters.
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: oak, namespace: fleet, uid: uid-oak, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  controlPlaneEndpoint: {host: oak.example.com, port: 6443}
  paused: true
status: {infrastructureReady: true}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: pool
  namespace: fleet
  uid: uid-pool
  creationTimestamp: '2026-05-01T09:00:00Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec:
  clusterName: oak
  replicas: 3
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: pool}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
    spec: {clusterName: oak, version: v1.33.1}
status: {observedGeneration: 1, replicas: 3}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata:
  name: pool-x7k2p
  namespace: fleet
  uid: uid-pool-x7k2p
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: pool, uid: uid-pool, controller: true}
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec:
  clusterName: oak
  replicas: 3
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: pool}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
    spec: {clusterName: oak, version: v1.33.1}
status: {observedGeneration: 1, replicas: 3}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: pool-a
  namespace: fleet
  uid: uid-pool-a
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec: {clusterName: oak, version: v1.33.1}
status: {phase: Running, nodeRef: null}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: pool-b
  namespace: fleet
  uid: uid-pool-b
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-pool-b}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: pool-c
  namespace: fleet
  uid: uid-pool-c
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
  annotations: {cluster.x-k8s.io/delete-machine: ''}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-pool-c}
