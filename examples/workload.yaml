# The made-up workload of Cluster prod in fleet.yaml, less the fields that play no part in a drain.
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-17
  labels: {kubernetes.io/hostname: ip-10-0-1-17, pool: cp}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-cp-h8s2d}
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-24
  labels: {kubernetes.io/hostname: ip-10-0-1-24, pool: cp}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-cp-x4kqw}
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-31
  labels: {kubernetes.io/hostname: ip-10-0-1-31, pool: cp}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-cp-6mzpt}
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-38
  labels: {kubernetes.io/hostname: ip-10-0-1-38, pool: cp}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-cp-r9fvn}
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-45
  labels: {kubernetes.io/hostname: ip-10-0-1-45, pool: cp}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-cp-b2jlc}
spec:
  taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-52
  labels: {kubernetes.io/hostname: ip-10-0-1-52, pool: web}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-web-7kq4p-5xwdj}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-59
  labels: {kubernetes.io/hostname: ip-10-0-1-59, pool: web}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-web-7kq4p-8tn2v}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-73
  labels: {kubernetes.io/hostname: ip-10-0-1-73, pool: web}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-web-7kq4p-lg6bz}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-80
  labels: {kubernetes.io/hostname: ip-10-0-1-80, pool: web}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-web-7kq4p-pvk3s}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-87
  labels: {kubernetes.io/hostname: ip-10-0-1-87, pool: batch}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-batch-2dw8h-q5hzn}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-94
  labels: {kubernetes.io/hostname: ip-10-0-1-94, pool: batch}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-batch-2dw8h-f4m7t}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: ip-10-0-1-101
  labels: {kubernetes.io/hostname: ip-10-0-1-101, pool: batch}
  annotations: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/cluster-namespace: fleet, cluster.x-k8s.io/machine: prod-batch-2dw8h-9cjrx}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
---
apiVersion: v1
kind: Namespace
metadata: {name: pay}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger, namespace: pay}
---
apiVersion: v1
kind: Pod
metadata:
  name: ledger-0
  namespace: pay
  labels: {app: ledger}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ledger, controller: true}]
spec:
  nodeName: ip-10-0-1-80
  containers: [{name: main, resources: {requests: {cpu: 500m}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-ledger-0}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ledger, namespace: pay, generation: 1}
spec: {selector: {matchLabels: {app: ledger}}, minAvailable: 1}
status: {observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-ledger-0, namespace: pay}
spec: {volumeName: pv-ledger}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-ledger}
spec: {csi: {driver: disk.example.com, volumeHandle: vol-1}, claimRef: {namespace: pay, name: data-ledger-0}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: ledger}
spec: {nodeName: ip-10-0-1-80, source: {persistentVolumeName: pv-ledger}}
status: {attached: true}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-6d4b9, namespace: shop}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6d4b9-5fj2k
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b9, controller: true}]
spec:
  nodeName: ip-10-0-1-80
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
  nodeSelector: {pool: web}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6d4b9-8bq7x
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b9, controller: true}]
spec:
  nodeName: ip-10-0-1-52
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
  nodeSelector: {pool: web}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6d4b9-c9wzt
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b9, controller: true}]
spec:
  nodeName: ip-10-0-1-59
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
  nodeSelector: {pool: web}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6d4b9-tm4hd
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4b9, controller: true}]
spec:
  nodeName: ip-10-0-1-73
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
  nodeSelector: {pool: web}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop, generation: 1}
spec: {selector: {matchLabels: {app: web}}, maxUnavailable: 1}
status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 4, desiredHealthy: 3, expectedPods: 4}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: kube-system}
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-2xk8p
  namespace: kube-system
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
spec:
  nodeName: ip-10-0-1-80
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-7vnqs
  namespace: kube-system
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
spec:
  nodeName: ip-10-0-1-52
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-hd5rw
  namespace: kube-system
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
spec:
  nodeName: ip-10-0-1-59
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-zl6mc
  namespace: kube-system
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
spec:
  nodeName: ip-10-0-1-73
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: report, namespace: shop}
---
apiVersion: v1
kind: Pod
metadata:
  name: report-q7x2n
  namespace: shop
  labels: {app: report}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, controller: true}]
spec:
  nodeName: ip-10-0-1-87
  containers: [{name: main, resources: {requests: {cpu: 3500m}}}]
  restartPolicy: Never
  nodeSelector: {pool: batch}
  volumes: [{name: scratch, emptyDir: {}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
