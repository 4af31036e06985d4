# An EKS Anywhere Cluster with one worker group. Only the fields that matter are kept.
#   kubectl capi-scaledown explain web -f examples/platforms/eks-anywhere.yaml
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: prod
  namespace: eksa-system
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
  namespace: eksa-system
  uid: uid-MachineDeployment-prod-web
  generation: 1
  creationTimestamp: '2026-02-21T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod}
  managedFields: [{manager: eks-a-controller, operation: Apply, apiVersion: cluster.x-k8s.io/v1beta2, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
spec:
  clusterName: prod
  replicas: 3
  selector: {matchLabels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web}}
  template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web}}, spec: {clusterName: prod, version: v1.30.0, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: TestMachineTemplate, name: v2}}}
  deletion: {}
status:
  observedGeneration: 1
  replicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: prod-web-0
  namespace: eksa-system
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
  namespace: eksa-system
  uid: uid-Machine-web-4xsl6
  generation: 1
  creationTimestamp: '2026-04-12T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}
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
  namespace: eksa-system
  uid: uid-Machine-web-9j8gt
  generation: 1
  creationTimestamp: '2026-04-13T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}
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
  namespace: eksa-system
  uid: uid-Machine-web-zk2pd
  generation: 1
  creationTimestamp: '2026-04-14T00:00:00Z'
  labels: {cluster.x-k8s.io/cluster-name: prod, cluster.x-k8s.io/deployment-name: prod-web, machine-template-hash: prod-web-0}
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
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: prod
  namespace: default
  uid: uid-anywhere-prod
  generation: 1
spec:
  controlPlaneConfiguration: {count: 3}
  workerNodeGroupConfigurations: [{name: other, count: 9}, {name: web, count: 3}]
