import {isSameKind, targetName} from '../../model/kinds.js';
import {controllingReference, MACHINE} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {sumBy} from '../../util/collections.js';
import {areEquivalent} from '../../util/equality.js';
import {lacking} from '../common/completeness.js';
import {setsOfDeployment} from '../common/workers/membership.js';
import {MACHINE_SET, type MachineDeployment, type Templated} from '../common/workers/objects.js';
import {missingFromSet} from '../machine-set/completeness.js';

export function missingFromDeployment(snapshot: Snapshot, deployment: MachineDeployment): string | undefined {
  const sets = setsOfDeployment(snapshot, deployment);
  const inSets = sets.map((set) => missingFromSet(snapshot, set)).find(Boolean);
  if (inSets || snapshot.isComplete(MACHINE_SET)) return inSets;
  const isShort = sumBy(sets, ({statusReplicas}) => statusReplicas) < deployment.statusReplicas;
  const lacksSet = isShort && (sets.length === 0 || showsAbsentSet(snapshot, deployment));
  if (lacksSet) return 'the dump lacks at least one of its MachineSets';

  const inUse = sets.filter(({replicas}) => replicas > 0);
  const undated = inUse.length > 1 ? inUse.filter(({createdAt}) => createdAt === undefined) : [];
  const isBlank = ({templateSpec}: Templated): boolean => areEquivalent(templateSpec, {});
  const blank = [deployment, ...inUse].filter(isBlank);
  return (
    lacking(
      'spec.replicas',
      !deployment.statesCount && deployment.statusReplicas > 1 ? [targetName(deployment)] : [],
      'how many should stay',
    ) ??
    lacking('the creation time', undated.map(targetName), 'which set shrinks first') ??
    lacking('the template', blank.length <= inUse.length ? blank.map(targetName) : [], 'whether a rollout is due')
  );
}

function showsAbsentSet(snapshot: Snapshot, {namespace, selector, statusReplicas}: MachineDeployment): boolean {
  const machines = snapshot.labelled(MACHINE, namespace, selector.labels);
  return (
    machines.length < statusReplicas ||
    machines
      .map(controllingReference)
      .some((owner) => owner && isSameKind(owner, MACHINE_SET) && !snapshot.get(MACHINE_SET, namespace, owner.name))
  );
}
