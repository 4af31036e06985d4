/** Recognises the manifests that install Cluster API, a provider or a platform. */

import {LABEL} from '../model/keys.js';
import {CORE_GROUP, CRD, DEPLOYMENT, isSameKind} from '../model/kinds.js';
import {type Edit, effectsOfDependency} from '../model/manifest-change.js';
import {kindRulesOf} from '../owners/judges.js';
import {textAt, valueAt} from '../util/json.js';
import {kindDefinedBy} from './paths.js';
import {concernsMachines, type Submission} from './submissions.js';

const INSTALLED_AS =
  /^(rancher(-turtles|-provisioning-capi)?|turtles|cluster-api(-(operator|providers?|core|bootstrap|control-plane)(-.*)?)?|capi(-(operator|providers?|system))?|cap\w{1,6}(-.*)?-controller-manager|hypershift(-operator)?|multicluster-engine|advanced-cluster-management|kcm|k0smotron|eks-anywhere|eksa-controller-manager|hive-operator)$/;
const NAME_FIELDS = [
  ['metadata', 'name'],
  ['spec', 'name'],
  ['spec', 'chart'],
  ['spec', 'chart', 'spec', 'chart'],
  ['spec', 'chartRef', 'name'],
  ['spec', 'source', 'chart'],
];
const PROVIDER_GROUPS = [`operator.${CORE_GROUP}`, `clusterctl.${CORE_GROUP}`, 'turtles-capi.cattle.io'];

export function isInstallation(submission: Submission): boolean {
  const {apiGroup, kind} = submission;
  const raw = submission.manifest ?? submission.previous;
  if (PROVIDER_GROUPS.includes(apiGroup)) return kind.endsWith('Provider');
  if (apiGroup === 'config.openshift.io') return kind === 'ClusterVersion';
  if (isSameKind(submission, CRD)) return concernsMachines(kindDefinedBy(raw));
  const isDeployment = isSameKind(submission, DEPLOYMENT);
  if (isDeployment && valueAt(raw, 'metadata', 'labels', LABEL.provider)) return true;
  const mayInstall =
    isDeployment || kind === 'Subscription' || (kindRulesOf(submission) !== undefined && !concernsMachines(submission));
  return mayInstall && NAME_FIELDS.some((path) => INSTALLED_AS.test(textAt(raw, ...path) ?? ''));
}

/** False for one that is new, and for an edit of nothing but harmless fields. */
export function mayBeUpgrade(edit: Edit, hasOldManifests: boolean): boolean {
  if (!edit.before) return edit.isUnseen && !hasOldManifests;
  return effectsOfDependency(edit, kindRulesOf(edit)?.rules ?? [['nothing', 'spec.replicas']]).some(
    ({type}) => type === 'unknown',
  );
}
