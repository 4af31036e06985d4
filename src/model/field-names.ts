/** Which part of a field's path may be printed. The key of a map can be a password, so only known words are. */

import {listed} from '../util/words.js';

const WORDS: ReadonlySet<string> = new Set(
  `access additional address addresses after agent allow ami annotations api arch args attach auth authorized auto
  autoscaling availability aws azure b backend balancer bastion before behaviour block blocks boot bootstrap
  branch build bundle ca capacity cert certificate certificates certs channel chart check checks cidr class clone
  cloud cluster commands commit components compute conditions config configs configuration configurations
  container content control controller cores count cpu cpus credential credentials cri custom data datacenter
  datastore default definitions delete deletion deployment deployments description destination detach detection
  device devices digest dir discovery disk disks dns docker domain domains drain drift driver duration enable
  enabled encrypted encryption endpoint envs etcd etcds example expiry external extra failure feature file files
  filesystems flavor folder force format from gates gateway gcp generators gi group groups hcloud health helm host
  hosts http id identity if ignition image images in infrastructure init instance interval ip items join json k
  key keys kind kubeadm kubelet kubernetes kubevirt label labels load local lookup machine machines management
  manager manifest map market match max memory metadata mi min mirrors mode mount mounts name namespace naming
  network networks node nodes ntp num open openstack options order os overrides owner parameters partitions
  patches path paused period permissions placement plane platform pods policy pool pools port ports post pre
  preflight profile project properties provider provisioning proxy prune public pull quantity readiness ready ref
  refs region registration registries registry release remediation renderers replace replicas repo repository
  required resource resources revision rke role rolling rollout root scaling scheduler schema seconds secret
  security selector semver server service services set setup size skip socket source sources spec spot ssh startup
  storage strategy string subnet subnets substitute suspend sync tag tags taints target template tenancy timeout
  timeouts token topology trust tuning type unhealthy until update upgrade url user users value values variables
  verbosity version vm volume volumes vpc vsphere worker workers zone zones`.split(/\s+/),
);

/** The entries of these lists are named like objects. */
const NAMED_LISTS =
  /^(machineDeployments|machinePools|nodePools|workerNodeGroupConfigurations|variables|overrides|patches)$/;
const SEGMENT = /\.?([a-zA-Z]+)(\[[\w.-]{1,63}\])?(?=$|[.[])/gy;

function isMadeOfKnownWords(key: string): boolean {
  return key.split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/).every((word) => WORDS.has(word.toLowerCase()));
}

/** The path up to the first key that is not known to be the name of a field. */
export function printableField(field: string): string {
  const shown: string[] = [];
  for (const [, key = '', entry] of field.matchAll(SEGMENT)) {
    if (!isMadeOfKnownWords(key)) break;
    const isEntryShown = entry !== undefined && NAMED_LISTS.test(key);
    shown.push(isEntryShown ? key + entry : key);
    if (entry !== undefined && !isEntryShown) break;
  }
  return shown.join('.') || 'its content';
}

/** The name of a variable, a patch or an entry of a topology. */
export function printableName(name: string): string {
  return /^[\w.-]{1,63}$/.test(name) ? name : '(not shown)';
}

export function listedFields(changed: readonly {readonly field: string}[]): string {
  return listed([...new Set(changed.map(({field}) => printableField(field)))]);
}
