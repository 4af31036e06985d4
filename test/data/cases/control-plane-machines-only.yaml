# kubectl capi-scaledown explain --now 2026-06-01T12:00:00Z --capi-version v1.13.4 -f control-plane-machines-only.yaml
#
# The error must ask for the KubeadmControlPlane that owns them.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: oak-cp-a
  namespace: fleet
  uid: uid-oak-cp-a
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: oak-cp, uid: uid-oak-cp, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/control-plane: ''}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-oak-cp-a}
  conditions:
  - {type: UpToDate, status: 'True'}
  - {type: APIServerPodHealthy, status: 'True'}
  - {type: ControllerManagerPodHealthy, status: 'True'}
  - {type: SchedulerPodHealthy, status: 'True'}
  - {type: EtcdPodHealthy, status: 'True'}
  - {type: EtcdMemberHealthy, status: 'True'}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: oak-cp-b
  namespace: fleet
  uid: uid-oak-cp-b
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: oak-cp, uid: uid-oak-cp, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/control-plane: ''}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-oak-cp-b}
  conditions:
  - {type: UpToDate, status: 'True'}
  - {type: APIServerPodHealthy, status: 'True'}
  - {type: ControllerManagerPodHealthy, status: 'True'}
  - {type: SchedulerPodHealthy, status: 'True'}
  - {type: EtcdPodHealthy, status: 'True'}
  - {type: EtcdMemberHealthy, status: 'True'}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: oak-cp-c
  namespace: fleet
  uid: uid-oak-cp-c
  creationTimestamp: '2026-05-01T09:00:00Z'
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: oak-cp, uid: uid-oak-cp, controller: true}
  labels: {cluster.x-k8s.io/cluster-name: oak, cluster.x-k8s.io/control-plane: ''}
spec: {clusterName: oak, version: v1.33.1}
status:
  phase: Running
  nodeRef: {name: node-oak-cp-c}
  conditions:
  - {type: UpToDate, status: 'True'}
  - {type: APIServerPodHealthy, status: 'True'}
  - {type: ControllerManagerPodHealthy, status: 'True'}
  - {type: SchedulerPodHealthy, status: 'True'}
  - {type: EtcdPodHealthy, status: 'True'}
  - {type: EtcdMemberHealthy, status: 'True'}
