import * as v from 'valibot';
import {decoderOf} from '../../model/decode/decoder.js';
import {decodeGroup, templateMetadata} from '../../model/decode/group.js';
import {reference} from '../../model/decode/metadata.js';
import {ANNOTATION, LABEL} from '../../model/keys.js';
import {coreType, type ObjectType, targetName} from '../../model/kinds.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {PLAIN_MARK_RULES} from '../../model/marks.js';
import {type Group, type Machine, MACHINE, type Reference} from '../../model/objects.js';
import {weakened} from '../../model/prospects.js';
import {inCluster, machinesIn} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {byName} from '../../util/collections.js';
import type {JsonObject, StringMap} from '../../util/json.js';
import {list, read, section, text} from '../../util/schema.js';
import {defineController} from '../controller.js';
import {rollsByItsOwnRules} from '../edit-rules.js';
import {leftToProvider} from '../prediction.js';
import {CORE_PROVIDER} from '../release/cluster-api.js';

export interface MachinePool extends Group {
  readonly infrastructureKind: string | undefined;
  readonly templates: readonly (Reference | undefined)[];
  readonly nodes: readonly string[];
}

export const MACHINE_POOL: ObjectType<MachinePool> = {
  ...coreType<MachinePool>('MachinePool', 'mp'),
  // Up to v0.3.
  formerApiGroup: 'exp.cluster.x-k8s.io',
};

const machinePoolSchema = v.object({
  spec: v.object({
    template: section({
      metadata: templateMetadata,
      spec: section({version: text, infrastructureRef: reference, bootstrap: section({configRef: reference})}),
    }),
  }),
  status: section({nodeRefs: list(v.object({name: text}))}),
});

function decodeMachinePool(raw: JsonObject, apiVersion: string): MachinePool {
  const {spec, status} = read(machinePoolSchema, raw);
  const {template} = spec;
  return {
    type: MACHINE_POOL,
    ...decodeGroup(raw, apiVersion),
    templateMetadata: template.metadata,
    version: template.spec.version,
    infrastructureKind: template.spec.infrastructureRef?.kind,
    templates: [template.spec.infrastructureRef, template.spec.bootstrap.configRef],
    nodes: status.nodeRefs.flatMap(({name}) => name ?? []),
  };
}

const POOL_NOTES: StringMap = {
  AzureMachinePool: 'From v1.17 it deletes a marked instance at once, whether or not the pool has a surplus.',
  DockerMachinePool: 'It takes outdated instances first, and marked ones first within each kind.',
  AWSMachinePool: 'The Auto Scaling group chooses, and is not known to honour marks.',
  OCIMachinePool: 'The instance pool chooses, and is not known to honour marks.',
};

/** These providers are known to wait for a scale-down. Any other might delete a marked instance at once, as Azure's does. */
const PATIENT_POOLS: readonly string[] = ['DockerMachinePool', 'AWSMachinePool', 'OCIMachinePool'];

/** Cluster API only passes a pool's count on. Its infrastructure provider picks the instances. */
export const machinePoolController = defineController<MachinePool>({
  type: MACHINE_POOL,
  role: 'workers',
  decoders: [decoderOf(MACHINE_POOL, decodeMachinePool)],
  reads: {isRequired: false, members: ({namespace, clusterName}) => [machinesIn(inCluster(namespace, clusterName))]},
  provider: CORE_PROVIDER,
  countWrite: 'scale-subresource',
  templateField: 'template',
  neverRun: 'the MachinePool controller',
  topology: {list: 'machinePools', entryLabel: LABEL.topologyPool},
  members: machinesOfPool,
  nodes: ({nodes}) => nodes,
  needs: [],
  markRules: () => [PLAIN_MARK_RULES],
  deletesOnMark,
  unattended: {
    remediate: (_, failing) => failing.map((one) => weakened(one, 'held', 'a MachinePool does not remediate')),
  },
  edits: {
    ...rollsByItsOwnRules(...fieldsOf('spec', 'replicas minReadySeconds template.metadata')),
    followsTemplates: true,
    templates: ({templates}) => templates,
    clampsDroppedCountFrom: 'v1.8.0',
  },
  atRisk: () => [],
  predict: ({snapshot, group}) =>
    leftToProvider(machinesOfPool(snapshot, group), group.infrastructureKind ?? 'The provider', POOL_NOTES),
});

/** Upstream: `SelectMachinesToDelete` of the Azure provider. */
function deletesOnMark(pool: MachinePool): string | undefined {
  const {infrastructureKind: kind = ''} = pool;
  if (PATIENT_POOLS.includes(kind)) return undefined;
  if (kind !== 'AzureMachinePool')
    return `The provider of ${targetName(pool)} may delete a marked instance at once, without a scale-down.`;
  return (pool.annotations[ANNOTATION.replicasManagedBy] ?? 'false') === 'false'
    ? `Marking is deleting here. Azure's provider, from its v1.17, deletes a marked instance of ${targetName(pool)} at once, whether or not there is a surplus. It then makes a new one, unless the count has dropped.`
    : `Azure's provider deletes a marked instance at once, whether or not there is a surplus. Only the annotation ${ANNOTATION.replicasManagedBy} on ${targetName(pool)} keeps it from doing so.`;
}

function machinesOfPool(snapshot: Snapshot, pool: MachinePool): Machine[] {
  const labelled = snapshot.labelled(MACHINE, pool.namespace, {[LABEL.poolName]: pool.name});
  return [...new Set([...snapshot.controlledBy(MACHINE, pool), ...labelled])].sort(byName);
}
