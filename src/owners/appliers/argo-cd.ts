import type {ApiKind} from '../../model/kinds.js';
import type {Identity, TemplateMetadata} from '../../model/objects.js';
import type {Owner} from '../owner.js';
import {appliedClaim, managerMatching} from './applier.js';

export const MANAGER = /argocd/;

export const CONTROLLER = 'argocd-controller';

export const argoCdOwner: Owner = {
  detect: (below) => {
    const {holder, field} = below;
    const application = applicationOf(holder.type, holder);
    // Before Argo CD 3.0 the default trace was a label that charts set too, so there only its manager gives it away.
    const hasWritten = field?.object === holder && field.provenance.objectManagers.some(({name}) => MANAGER.test(name));
    return appliedClaim(below, {
      kind: 'ArgoCD',
      name: managerMatching(below, MANAGER)?.name ?? CONTROLLER,
      title: application ? `Argo CD (Application ${application})` : 'Argo CD',
      source: 'in Git',
      manager: MANAGER,
      isTraced: application !== undefined || hasWritten,
      undoing:
        'Argo CD puts the count back: within seconds if the Application heals itself, and otherwise at its next sync, unless it has both ignoreDifferences and RespectIgnoreDifferences for that field',
    });
  },
};

/** The tracking ID is copied along with other annotations, so it counts only on the object that it names. */
export function applicationOf(
  type: ApiKind,
  {namespace, name, labels, annotations}: Identity & TemplateMetadata,
): string | undefined {
  const id = annotations['argocd.argoproj.io/tracking-id'];
  if (id === undefined) return labels['argocd.argoproj.io/instance'];
  const [application, kind, place = ''] = id.split(':');
  // An object without a namespace is listed under that of the destination.
  const isHere = namespace === '' ? place.endsWith(`/${name}`) : place === `${namespace}/${name}`;
  return kind === `${type.apiGroup}/${type.kind}` && isHere ? application : undefined;
}
