# A node pool of a TanzuKubernetesCluster. Only the fields that matter are kept.
#   kubectl capi-scaledown explain web -f examples/platforms/tanzu.yaml
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: fleet
  uid: uid-Cluster-prod
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod}
  ownerReferences: [{apiVersion: run.tanzu.vmware.com/v1alpha3, kind: TanzuKubernetesCluster, name: prod, uid: uid-owner}]
spec:
  controlPlaneEndpoint: {host: prod.test, port: 6443}
  topology: {version: v1.30.0, workers: {machineDeployments: [{name: other, replicas: 9}, {name: md-0, replicas: 3}]}}
status:
  initialization: {infrastructureProvisioned: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: web
  namespace: fleet
  uid: uid-MachineDeployment-web
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/owned: '', topology.cluster.x-k8s.io/deployment-name: md-0}
spec:
  clusterName: prod
  replicas: 3
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {}
status:
  observedGeneration: 1
  replicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: web-0
  namespace: fleet
  uid: uid-MachineSet-web-0
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: web, uid: uid-MachineDeployment-web, controller: true}]
spec:
  clusterName: prod
  replicas: 3
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {}
status:
  observedGeneration: 1
  replicas: 3
  availableReplicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: web-4xsl6
  namespace: fleet
  uid: uid-Machine-web-4xsl6
  generation: 1
  creationTimestamp: '2026-04-12T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: web-0, uid: uid-MachineSet-web-0, controller: true}]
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
  namespace: fleet
  uid: uid-Machine-web-9j8gt
  generation: 1
  creationTimestamp: '2026-04-13T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: web-0, uid: uid-MachineSet-web-0, controller: true}]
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
  namespace: fleet
  uid: uid-Machine-web-zk2pd
  generation: 1
  creationTimestamp: '2026-04-14T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: web, machine-template-hash: web-0}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: web-0, uid: uid-MachineSet-web-0, controller: true}]
spec:
  clusterName: prod
  version: v1.30.0
  providerID: test://web-zk2pd
status:
  phase: Running
  nodeRef: {name: node-web-zk2pd}
  conditions: [{type: NodeHealthy, status: 'True'}, {type: Available, status: 'True'}]
