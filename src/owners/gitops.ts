import {finding} from '../advice/finding.js';
import {targetName} from '../model/kinds.js';
import type {Owner} from './owner.js';

const APPLIERS = [
  {manager: /^(kustomize|helm)-controller$/, kind: 'Flux', title: 'Flux'},
  {manager: /argocd/, kind: 'ArgoCD', title: 'Argo CD'},
] as const;

const TRACES = /^(kustomize\.toolkit\.fluxcd\.io|helm\.toolkit\.fluxcd\.io|argocd\.argoproj\.io)\//;

/** Flux or Argo CD applies the count from Git. */
export const gitOpsOwner: Owner = {
  detect: ({field}) => {
    for (const {manager, kind, title} of APPLIERS) {
      const name = field?.managers?.find((one) => manager.test(one));
      if (name === undefined) continue;
      const description = `${title} (${name}) manages the count: change it in Git.`;
      return {owner: {kind, name, writable: false}, description, field, holder: undefined};
    }
    return undefined;
  },
  suspect: ({object, managers}) => {
    const trace = managers
      ? undefined
      : Object.keys({...object.labels, ...object.annotations}).find((key) => TRACES.test(key));
    if (!trace) return [];
    const message = `${trace} suggests that GitOps manages ${targetName(object)}. Whether that includes the count shows only in a dump made with --show-managed-fields.`;
    return [finding('info', 'not-checked', message)];
  },
};
