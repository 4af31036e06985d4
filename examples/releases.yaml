# Three made-up groups that show where releases differ. Try them with --capi-version, as docs/rules.md does.
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Cluster
metadata: {name: demo}
spec:
  controlPlaneEndpoint: {host: demo.example.com, port: 6443}
status: {infrastructureReady: true}
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
kind: KubeadmControlPlane
metadata:
  name: tiers
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1alpha3, kind: Cluster, name: demo, controller: true}]
spec: {replicas: 5, version: v1.19.2}
status: {replicas: 5, updatedReplicas: 3}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: oldest
  creationTimestamp: "2026-05-01T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/control-plane: ""}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: oldest}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: second-oldest
  creationTimestamp: "2026-05-02T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/control-plane: ""}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: second-oldest}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: outdated
  creationTimestamp: "2026-05-03T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/control-plane: ""}
spec: {clusterName: demo, version: v1.18.9}
status: {phase: Running, nodeRef: {name: outdated}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: marked
  creationTimestamp: "2026-05-04T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/control-plane: ""}
  annotations: {cluster.x-k8s.io/delete-machine: "yes"}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: marked}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: marked-and-outdated
  creationTimestamp: "2026-05-05T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/control-plane: ""}
  annotations: {cluster.x-k8s.io/delete-machine: "yes"}
spec: {clusterName: demo, version: v1.18.9}
status: {phase: Running, nodeRef: {name: marked-and-outdated}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: MachineSet
metadata: {name: keys}
spec:
  clusterName: demo
  replicas: 4
  deletePolicy: Oldest
  selector: {matchLabels: {set: keys}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: unmarked
  creationTimestamp: "2026-05-01T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: keys}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: unmarked}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: legacy-empty
  creationTimestamp: "2026-05-02T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: keys}
  annotations: {cluster.k8s.io/delete-machine: ""}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: legacy-empty}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: legacy-yes
  creationTimestamp: "2026-05-03T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: keys}
  annotations: {cluster.k8s.io/delete-machine: "yes"}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: legacy-yes}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: mark-empty
  creationTimestamp: "2026-05-04T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: keys}
  annotations: {cluster.x-k8s.io/delete-machine: ""}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: mark-empty}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: MachineSet
metadata: {name: health}
spec:
  clusterName: demo
  replicas: 3
  deletePolicy: Random
  selector: {matchLabels: {set: health}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: a-healthy
  creationTimestamp: "2026-05-01T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: health}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: a-healthy}}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: b-unhealthy
  creationTimestamp: "2026-05-02T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: health}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Provisioning}
---
apiVersion: cluster.x-k8s.io/v1alpha3
kind: Machine
metadata:
  name: c-marked
  creationTimestamp: "2026-05-03T00:00:00Z"
  labels: {cluster.x-k8s.io/cluster-name: demo, set: health}
  annotations: {cluster.x-k8s.io/delete-machine: "yes"}
spec: {clusterName: demo, version: v1.19.2}
status: {phase: Running, nodeRef: {name: c-marked}}
