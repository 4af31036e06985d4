/** What Cluster API's webhooks refuse in a class or a Cluster. Each problem is a clause. */

import {machinesOf} from '../../controllers/groups.js';
import {TemplateFailure} from '../../go-template/limits.js';
import {printableName} from '../../model/field-names.js';
import {isSameKind, targetName} from '../../model/kinds.js';
import {Snapshot} from '../../model/snapshot.js';
import {listAt, textAt, valueAt} from '../../util/json.js';
import {minorOf, parseVersion} from '../../util/version.js';
import {listedWith} from '../../util/words.js';
import {type ClusterClass, isSelected, type Recipe, templatesIn} from './cluster-class.js';
import {pathOfOperation} from './json-patch.js';
import {Renderer} from './renderer.js';
import type {TopologyState} from './state.js';
import {problemsWith} from './variables.js';

export function problemsOfClass({spec, groups, variables, external}: ClusterClass, renderer: Renderer): string[] {
  return listAt(spec, 'patches').flatMap((raw) => {
    const definitions = listAt(raw, 'definitions');
    const operations = definitions.flatMap((one) => listAt(one, 'jsonPatches'));
    const patch = {name: textAt(raw, 'name') ?? '', enabledIf: textAt(raw, 'enabledIf'), operations};
    const isUnmatched = (definition: unknown): boolean =>
      !groups.some((group) => group.recipes.some(({source}) => isSelected(definition, source, group)));
    const hasIndex = (operation: unknown): boolean =>
      pathOfOperation(operation).some(
        (key) => /^-?\d+$/.test(key) && (key !== '0' || valueAt(operation, 'op') !== 'add'),
      );
    const isUndefined = (operation: unknown): boolean => {
      const [name] = textAt(operation, 'valueFrom', 'variable')?.split(/[.[]/) ?? [];
      return name !== undefined && name !== 'builtin' && !variables.has(name) && external.length === 0;
    };
    return [
      ...templatesIn(patch)
        .map((text) => renderer.parsed(text))
        .map((parsed) => parsed instanceof TemplateFailure && parsed.message),
      definitions.some(isUnmatched) && 'has a selector that matches no template of the class',
      operations.some(hasIndex) && 'has an index in a path, where only add may have one, and only 0',
      operations.some(isUndefined) && 'takes its value from a variable that the class does not define',
    ].flatMap((problem) => (problem ? `patch ${printableName(patch.name)} ${problem}` : []));
  });
}

/** Bootstrap templates may change their kind. */
export function problemsOfMove(from: ClusterClass, to: ClusterClass): string[] {
  return from.groups.flatMap(({section, name, recipes}) => {
    const next = to.groups.find((one) => one.section === section && one.name === name)?.recipes ?? [];
    const isSwapped = ({part, source}: Recipe): boolean =>
      part !== 'bootstrap' && next.some((one) => one.part === part && !isSameKind(one.source, source));
    return recipes.filter(isSwapped).map(({source}) => `a class cannot swap its ${source.kind} for another kind`);
  });
}

export function problemsOfEntries({entries}: TopologyState): string[] {
  return [...entries.values()].flatMap(({groupClass, name}) =>
    groupClass ? [] : `the class lacks the worker class of the entry ${printableName(name)}`,
  );
}

export function problemsOfVariables({clusterClass, variables, entries}: TopologyState): string[] {
  if (!clusterClass) return [];
  return [
    ...problemsWith(variables, clusterClass, false),
    ...[...entries.values()].flatMap(({overrides}) => problemsWith(overrides, clusterClass, true)),
  ];
}

export const NO_VERSION_CHECK = 'unsafe.topology.cluster.x-k8s.io/disable-update-version-check';

export function problemsOfVersion(before: TopologyState, after: TopologyState, snapshot: Snapshot): string[] {
  if (after.version === undefined) return ['a Cluster cannot give up its topology'];
  const [from, to] = [before, after].map(({version}) => parseVersion(version ?? '')?.from);
  const isUnchecked = valueAt(after.cluster, 'metadata', 'annotations', NO_VERSION_CHECK) !== undefined;
  if (from === undefined || to === undefined || before.version === after.version || isUnchecked) return [];
  const {maySkipMinors, refusedWhileBehind} = after.rules;
  const spec = after.clusterClass?.spec;
  const offered = listAt(spec, 'kubernetesVersions');
  const hasPlan = maySkipMinors && (offered.length > 0 || valueAt(spec, 'upgrade', 'external') !== undefined);
  const minors = minorOf(to) - minorOf(from);
  const behind = [...before.entries.values()].flatMap(({group}) =>
    group && [group, ...machinesOf(snapshot, group)].some(({version = before.version}) => version !== before.version)
      ? targetName(group)
      : [],
  );
  const waits = refusedWhileBehind === 'any' || (refusedWhileBehind === 'minor' && minors > 0);
  return [
    to < from && 'the version of a topology cannot be lowered',
    minors > 1 && !hasPlan && 'an upgrade cannot skip a minor release of Kubernetes',
    offered.length > 0 && !offered.includes(after.version) && 'the class does not list that version of Kubernetes',
    waits && behind.length > 0 && `${listedWith(behind, 'has', 'have')} not finished the last upgrade`,
  ].filter((problem) => problem !== false);
}
