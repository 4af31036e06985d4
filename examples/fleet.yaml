# A small, made-up management cluster, in the form that `kubectl get -o yaml` writes, less the fields that play no part.
# Its ages make sense at --now 2026-06-01T12:00:00Z.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: capi-controller-manager
  namespace: capi-system
  labels: {cluster.x-k8s.io/provider: cluster-api}
spec:
  template:
    spec:
      containers:
      - {name: manager, image: "cluster-api-controller:v1.13.4"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: capi-kubeadm-control-plane-controller-manager
  namespace: capi-kubeadm-control-plane-system
  labels: {cluster.x-k8s.io/provider: control-plane-kubeadm}
spec:
  template:
    spec:
      containers:
      - {name: manager, image: "kubeadm-control-plane-controller:v1.13.4"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod, namespace: fleet, uid: prod}
spec:
  controlPlaneEndpoint: {host: prod.example.com, port: 6443}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: prod-cp}
status:
  initialization: {infrastructureProvisioned: true}
  failureDomains:
  - {name: zone-a, controlPlane: true}
  - {name: zone-b, controlPlane: true}
  - {name: zone-c, controlPlane: true}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: prod-cp
  namespace: fleet
  uid: prod-cp
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: prod}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: prod, uid: prod, controller: true}
spec: {replicas: 5, version: v1.34.1}
status: {observedGeneration: 1, replicas: 5, version: v1.34.1}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: prod-cp
  namespace: fleet
  uid: prod-cp-check
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  clusterName: prod
  selector:
    matchLabels: {cluster.x-k8s.io/control-plane: ""}
  checks:
    unhealthyNodeConditions:
    - {type: Ready, status: "False", timeoutSeconds: 300}
    - {type: Ready, status: Unknown, timeoutSeconds: 300}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-cp-h8s2d
  namespace: fleet
  uid: prod-cp-h8s2d
  creationTimestamp: "2026-03-02T09:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/control-plane: ""}
  annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-cp, uid: prod-cp, controller: true}
spec: {clusterName: prod, version: v1.34.1, failureDomain: zone-a}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-17}
  conditions:
  - {type: UpToDate, status: "True"}
  - {type: APIServerPodHealthy, status: "True"}
  - {type: ControllerManagerPodHealthy, status: "True"}
  - {type: SchedulerPodHealthy, status: "True"}
  - {type: EtcdPodHealthy, status: "True"}
  - {type: EtcdMemberHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-cp-x4kqw
  namespace: fleet
  uid: prod-cp-x4kqw
  creationTimestamp: "2026-03-02T09:06:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/control-plane: ""}
  annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-cp, uid: prod-cp, controller: true}
spec: {clusterName: prod, version: v1.34.1, failureDomain: zone-b}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-24}
  conditions:
  - {type: UpToDate, status: "True"}
  - {type: APIServerPodHealthy, status: "True"}
  - {type: ControllerManagerPodHealthy, status: "True"}
  - {type: SchedulerPodHealthy, status: "True"}
  - {type: EtcdPodHealthy, status: "True"}
  - {type: EtcdMemberHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-cp-6mzpt
  namespace: fleet
  uid: prod-cp-6mzpt
  creationTimestamp: "2026-03-02T09:11:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/control-plane: ""}
  annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-cp, uid: prod-cp, controller: true}
spec: {clusterName: prod, version: v1.34.1, failureDomain: zone-c}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-31}
  conditions:
  - {type: UpToDate, status: "True"}
  - {type: APIServerPodHealthy, status: "True"}
  - {type: ControllerManagerPodHealthy, status: "True"}
  - {type: SchedulerPodHealthy, status: "True"}
  - {type: EtcdPodHealthy, status: "True"}
  - {type: EtcdMemberHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-cp-r9fvn
  namespace: fleet
  uid: prod-cp-r9fvn
  creationTimestamp: "2026-04-20T14:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/control-plane: ""}
  annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: "", cluster.x-k8s.io/delete-machine: "2026-06-01T09:30:00Z slow disk"}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-cp, uid: prod-cp, controller: true}
spec: {clusterName: prod, version: v1.34.1, failureDomain: zone-a}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-38}
  conditions:
  - {type: UpToDate, status: "True"}
  - {type: APIServerPodHealthy, status: "True"}
  - {type: ControllerManagerPodHealthy, status: "True"}
  - {type: SchedulerPodHealthy, status: "True"}
  - {type: EtcdPodHealthy, status: "True"}
  - {type: EtcdMemberHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-cp-b2jlc
  namespace: fleet
  uid: prod-cp-b2jlc
  creationTimestamp: "2026-04-20T14:05:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/control-plane: ""}
  annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}
  ownerReferences:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: prod-cp, uid: prod-cp, controller: true}
spec: {clusterName: prod, version: v1.34.1, failureDomain: zone-b}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-45}
  conditions:
  - {type: UpToDate, status: "True"}
  - {type: APIServerPodHealthy, status: "True"}
  - {type: ControllerManagerPodHealthy, status: "True"}
  - {type: SchedulerPodHealthy, status: "True"}
  - {type: EtcdPodHealthy, status: "True"}
  - {type: EtcdMemberHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-web
  namespace: fleet
  uid: prod-web
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  clusterName: prod
  replicas: 5
  deletion: {order: Random}
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: prod-web}
  template:
    spec: {clusterName: prod, version: v1.34.1}
status: {replicas: 5}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-web-7kq4p
  namespace: fleet
  uid: prod-web-7kq4p
  creationTimestamp: "2026-04-21T08:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: prod-web, uid: prod-web, controller: true}
spec:
  clusterName: prod
  replicas: 5
  deletion: {order: Random}
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  template:
    spec: {clusterName: prod, version: v1.34.1}
status: {replicas: 5, availableReplicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-web-7kq4p-5xwdj
  namespace: fleet
  uid: prod-web-7kq4p-5xwdj
  creationTimestamp: "2026-05-18T16:20:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-web-7kq4p, uid: prod-web-7kq4p, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-52}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-web-7kq4p-8tn2v
  namespace: fleet
  uid: prod-web-7kq4p-8tn2v
  creationTimestamp: "2026-04-21T08:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p, cluster.x-k8s.io/delete-machine: "yes"}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-web-7kq4p, uid: prod-web-7kq4p, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-59}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-web-7kq4p-c7r9m
  namespace: fleet
  uid: prod-web-7kq4p-c7r9m
  creationTimestamp: "2026-06-01T11:57:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-web-7kq4p, uid: prod-web-7kq4p, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Provisioning
  conditions:
  - {type: Available, status: "False"}
  - {type: NodeHealthy, status: "Unknown"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-web-7kq4p-lg6bz
  namespace: fleet
  uid: prod-web-7kq4p-lg6bz
  creationTimestamp: "2026-04-21T08:04:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-web-7kq4p, uid: prod-web-7kq4p, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-73}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-web-7kq4p-pvk3s
  namespace: fleet
  uid: prod-web-7kq4p-pvk3s
  creationTimestamp: "2026-04-21T08:09:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: 7kq4p}
  annotations: {cluster.x-k8s.io/delete-machine: "2026-05-20T10:00:00Z"}
  managedFields:
  - manager: kubectl-annotate
    time: "2026-05-20T10:00:00Z"
    fieldsV1: {"f:metadata": {"f:annotations": {"f:cluster.x-k8s.io/delete-machine": {}}}}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-web-7kq4p, uid: prod-web-7kq4p, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-80}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-batch
  namespace: fleet
  uid: prod-batch
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  clusterName: prod
  replicas: 3
  deletion: {order: Oldest}
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: prod-batch}
  template:
    spec: {clusterName: prod, version: v1.34.1}
status: {replicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-batch-2dw8h
  namespace: fleet
  uid: prod-batch-2dw8h
  creationTimestamp: "2026-03-02T10:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: 2dw8h}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: prod-batch, uid: prod-batch, controller: true}
spec:
  clusterName: prod
  replicas: 3
  deletion: {order: Oldest}
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: 2dw8h}
  template:
    spec: {clusterName: prod, version: v1.33.4}
status: {replicas: 3, availableReplicas: 3}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-batch-2dw8h-q5hzn
  namespace: fleet
  uid: prod-batch-2dw8h-q5hzn
  creationTimestamp: "2026-03-02T10:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: 2dw8h}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-batch-2dw8h, uid: prod-batch-2dw8h, controller: true}
spec: {clusterName: prod, version: v1.33.4}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-87}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-batch-2dw8h-f4m7t
  namespace: fleet
  uid: prod-batch-2dw8h-f4m7t
  creationTimestamp: "2026-03-02T10:03:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: 2dw8h}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-batch-2dw8h, uid: prod-batch-2dw8h, controller: true}
spec: {clusterName: prod, version: v1.33.4}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-94}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-batch-2dw8h-9cjrx
  namespace: fleet
  uid: prod-batch-2dw8h-9cjrx
  creationTimestamp: "2026-05-04T07:45:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: 2dw8h}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-batch-2dw8h, uid: prod-batch-2dw8h, controller: true}
spec: {clusterName: prod, version: v1.33.4}
status:
  phase: Running
  nodeRef: {name: ip-10-0-1-101}
  conditions:
  - {type: Available, status: "True"}
  - {type: NodeHealthy, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-batch-s6vb9
  namespace: fleet
  uid: prod-batch-s6vb9
  creationTimestamp: "2026-06-01T11:20:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: s6vb9}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: prod-batch, uid: prod-batch, controller: true}
spec:
  clusterName: prod
  replicas: 1
  deletion: {order: Oldest}
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: s6vb9}
  template:
    spec: {clusterName: prod, version: v1.34.1}
status: {replicas: 1, availableReplicas: 0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: prod-batch-s6vb9-w2k8g
  namespace: fleet
  uid: prod-batch-s6vb9-w2k8g
  creationTimestamp: "2026-06-01T11:20:00Z"
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-batch, machine-template-hash: s6vb9}
  annotations: {cluster.x-k8s.io/delete-machine: ""}
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: prod-batch-s6vb9, uid: prod-batch-s6vb9, controller: true}
spec: {clusterName: prod, version: v1.34.1}
status:
  phase: Provisioning
  conditions:
  - {type: Available, status: "False"}
  - {type: NodeHealthy, status: "Unknown"}
