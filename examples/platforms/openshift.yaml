# A MachineSet of OpenShift's machine-api. Only the fields that matter are kept.
#   kubectl capi-scaledown explain web -f examples/platforms/openshift.yaml
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: web
  namespace: openshift-machine-api
  uid: uid-machine-web
  generation: 1
  labels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}
spec:
  replicas: 3
  selector: {matchLabels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}}
  template: {metadata: {labels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}}}
status:
  replicas: 3
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: web-4xsl6
  namespace: openshift-machine-api
  uid: uid-machine-web-4xsl6
  generation: 1
  labels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}
  ownerReferences: [{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: web, uid: uid-machine-web, controller: true}]
  creationTimestamp: '2026-04-12T00:00:00Z'
spec:
  providerID: aws:///eu-west-1a/i-0web-4xsl6
status:
  phase: Running
  nodeRef: {name: node-web-4xsl6}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: web-9j8gt
  namespace: openshift-machine-api
  uid: uid-machine-web-9j8gt
  generation: 1
  labels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}
  ownerReferences: [{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: web, uid: uid-machine-web, controller: true}]
  creationTimestamp: '2026-04-13T00:00:00Z'
spec:
  providerID: aws:///eu-west-1a/i-0web-9j8gt
status:
  phase: Running
  nodeRef: {name: node-web-9j8gt}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: web-zk2pd
  namespace: openshift-machine-api
  uid: uid-machine-web-zk2pd
  generation: 1
  labels: {machine.openshift.io/cluster-api-cluster: prod, machine.openshift.io/cluster-api-machineset: web}
  annotations: {machine.openshift.io/delete-machine: 'true'}
  ownerReferences: [{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: web, uid: uid-machine-web, controller: true}]
  creationTimestamp: '2026-04-14T00:00:00Z'
spec:
  providerID: aws:///eu-west-1a/i-0web-zk2pd
status:
  phase: Running
  nodeRef: {name: node-web-zk2pd}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: machine-api
  uid: uid-config-machine-api
  generation: 1
status:
  versions: [{name: operator, version: 4.22.0}]
