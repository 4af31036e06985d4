# A Rancher cluster with one Machine for etcd and the control plane, and a pool of workers. Only the fields that matter are kept.
#   kubectl capi-scaledown explain web -f examples/platforms/rancher.yaml
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: fleet-default
  uid: uid-Cluster-prod
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod}
spec:
  controlPlaneEndpoint: {host: prod.test, port: 6443}
status:
  initialization: {infrastructureProvisioned: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-web
  namespace: fleet-default
  uid: uid-MachineDeployment-prod-web
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod}
  annotations: {objectset.rio.cattle.io/owner-gvk: 'provisioning.cattle.io/v1, Kind=Cluster', objectset.rio.cattle.io/owner-name: prod, objectset.rio.cattle.io/owner-namespace: fleet-default}
spec:
  clusterName: prod
  replicas: 3
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, rke.cattle.io/rke-machine-pool-name: web, rke.cattle.io/worker-role: 'true'}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {order: Oldest}
status:
  observedGeneration: 1
  replicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-web-0
  namespace: fleet-default
  uid: uid-MachineSet-prod-web-0
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: prod-web, uid: uid-MachineDeployment-prod-web, controller: true}]
spec:
  clusterName: prod
  replicas: 3
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {order: Oldest}
status:
  observedGeneration: 1
  replicas: 3
  availableReplicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: web-4xsl6
  namespace: fleet-default
  uid: uid-Machine-web-4xsl6
  generation: 1
  creationTimestamp: '2026-04-12T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0, rke.cattle.io/rke-machine-pool-name: web, rke.cattle.io/worker-role: 'true'}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: prod-web-0, uid: uid-MachineSet-prod-web-0, controller: true}]
spec:
  clusterName: prod
  version: v1.30.0
  providerID: test://web-4xsl6
status:
  phase: Running
  nodeRef: {name: node-web-4xsl6}
  conditions: [{type: NodeHealthy, status: 'True'}, {type: Available, status: 'True'}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: web-9j8gt
  namespace: fleet-default
  uid: uid-Machine-web-9j8gt
  generation: 1
  creationTimestamp: '2026-04-13T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0, rke.cattle.io/rke-machine-pool-name: web, rke.cattle.io/worker-role: 'true'}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: prod-web-0, uid: uid-MachineSet-prod-web-0, controller: true}]
spec:
  clusterName: prod
  version: v1.30.0
  providerID: test://web-9j8gt
status:
  phase: Running
  nodeRef: {name: node-web-9j8gt}
  conditions: [{type: NodeHealthy, status: 'True'}, {type: Available, status: 'True'}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: web-zk2pd
  namespace: fleet-default
  uid: uid-Machine-web-zk2pd
  generation: 1
  creationTimestamp: '2026-04-14T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0, rke.cattle.io/rke-machine-pool-name: web, rke.cattle.io/worker-role: 'true'}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: prod-web-0, uid: uid-MachineSet-prod-web-0, controller: true}]
spec:
  clusterName: prod
  version: v1.30.0
  providerID: test://web-zk2pd
status:
  phase: Running
  nodeRef: {name: node-web-zk2pd}
  conditions: [{type: NodeHealthy, status: 'True'}, {type: Available, status: 'True'}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: prod-main
  namespace: fleet-default
  uid: uid-MachineDeployment-prod-main
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod}
  annotations: {objectset.rio.cattle.io/owner-gvk: 'provisioning.cattle.io/v1, Kind=Cluster', objectset.rio.cattle.io/owner-name: prod, objectset.rio.cattle.io/owner-namespace: fleet-default}
spec:
  clusterName: prod
  replicas: 1
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main, rke.cattle.io/rke-machine-pool-name: main, rke.cattle.io/etcd-role: 'true', rke.cattle.io/control-plane-role: 'true'}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {order: Oldest}
status:
  observedGeneration: 1
  replicas: 1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-main-0
  namespace: fleet-default
  uid: uid-MachineSet-prod-main-0
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main, machine-template-hash: prod-main-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: prod-main, uid: uid-MachineDeployment-prod-main, controller: true}]
spec:
  clusterName: prod
  replicas: 1
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main, machine-template-hash: prod-main-0}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main, machine-template-hash: prod-main-0}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {order: Oldest}
status:
  observedGeneration: 1
  replicas: 1
  availableReplicas: 1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: main-7hq2c
  namespace: fleet-default
  uid: uid-Machine-main-7hq2c
  generation: 1
  creationTimestamp: '2026-04-12T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-main, machine-template-hash: prod-main-0, rke.cattle.io/rke-machine-pool-name: main, rke.cattle.io/etcd-role: 'true', rke.cattle.io/control-plane-role: 'true'}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: prod-main-0, uid: uid-MachineSet-prod-main-0, controller: true}]
spec:
  clusterName: prod
  version: v1.30.0
  providerID: test://main-7hq2c
status:
  phase: Running
  nodeRef: {name: node-main-7hq2c}
  conditions: [{type: NodeHealthy, status: 'True'}, {type: Available, status: 'True'}]
---
apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: prod
  namespace: fleet-default
  uid: uid-provisioning-prod
  generation: 1
spec:
  rkeConfig: {machinePools: [{name: main, quantity: 1, drainBeforeDelete: true}, {name: web, quantity: 3, drainBeforeDelete: true}]}
