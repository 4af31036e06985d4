# kubectl capi-scaledown explain md/pool --replicas 3 --now 2026-06-01T12:00:00Z --capi-version v1.13.4 -f topology-entry-gone.yaml
#
# The topology no longer lists this MachineDeployment, so it is about to be deleted with all its Machines.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: oak, namespace: fleet, uid: uid-oak, creationTimestamp: '2026-05-01T09:00:00Z'}
spec:
  controlPlaneEndpoint: {host: oak.example.com, port: 6443}
  topology:
    classRef: {name: basic}
    version: v1.33.1
    workers:
      machineDeployments:
      - {class: worker, name: general-v2, replicas: 3}
status:
  initialization: {infrastructureProvisioned: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: pool
  namespace: fleet
  uid: uid-pool
  creationTimestamp: '2026-05-01T09:00:00Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
spec:
  clusterName: oak
  replicas: 3
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: pool}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
    spec: {clusterName: oak, version: v1.33.1}
status: {observedGeneration: 1, replicas: 3}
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
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
spec:
  clusterName: oak
  replicas: 3
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: pool}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
    spec: {clusterName: oak, version: v1.33.1}
status: {observedGeneration: 1, replicas: 3}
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
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-pool-a}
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
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-pool-b}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: pool-c
  namespace: fleet
  uid: uid-pool-c
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: pool-x7k2p, uid: uid-pool-x7k2p, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/deployment-name: pool, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: general}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-pool-c}
