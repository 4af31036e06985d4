# kubectl capi-scaledown explain md/pool --now 2026-06-01T12:00:00Z --capi-version v1.13.4 -f dump-without-status.yaml
#
# A tool has stripped every status, so health is unread: an error, or an approximate plan.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: oak, namespace: fleet, uid: uid-oak, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  controlPlaneEndpoint: {host: oak.example.com, port: 6443}
---
apiVersion: cluster.x-k8s.io/v1beta2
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
  deletion: {order: Oldest}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: pool-x7k2p
  namespace: fleet
  uid: uid-pool-x7k2p
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: pool, uid: uid-pool, controller: true}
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
  deletion: {order: Oldest}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: pool-a
  namespace: fleet
  uid: uid-pool-a
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec: {clusterName: oak, version: v1.33.1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: pool-b
  namespace: fleet
  uid: uid-pool-b
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec: {clusterName: oak, version: v1.33.1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: pool-c
  namespace: fleet
  uid: uid-pool-c
  creationTimestamp: '2026-03-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool}
spec: {clusterName: oak, version: v1.33.1}
