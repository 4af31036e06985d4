/** What MachineSets and MachineDeployments have in common. */
import * as v from 'valibot';
import {templateMetadata} from '../../../decode/group.js';
import {labelSelector} from '../../../decode/metadata.js';
import {splitApiVersion} from '../../../model/kinds.js';
import {isJsonObject, type JsonObject} from '../../../util/json.js';
import {jsonObject, section, text} from '../../../util/schema.js';
import type {MachineSet, Selector} from './objects.js';

const selector = v.pipe(
  labelSelector,
  v.transform(({labels: matchLabels, requirements: matchExpressions}): Selector => {
    const equalities = matchExpressions.filter(({operator, values}) => operator === 'In' && values.length === 1);
    return {
      labels: {...matchLabels, ...Object.fromEntries(equalities.map(({key, values}) => [key, values.join()]))},
      hasUnsupportedExpression: equalities.length < matchExpressions.length,
    };
  }),
);

export const templated = {
  selector,
  template: section({metadata: templateMetadata, spec: jsonObject}),
  deletion: section({order: text}),
};

type Template = Pick<MachineSet, 'templateMetadata' | 'templateSpec' | 'version'>;

export function toTemplate({metadata: meta, spec}: v.InferOutput<typeof templated.template>): Template {
  const bootstrap = isJsonObject(spec.bootstrap) ? spec.bootstrap : {};
  return {
    templateMetadata: meta,
    templateSpec: {
      ...spec,
      infrastructureRef: withoutApiVersion(spec.infrastructureRef),
      bootstrap: {...bootstrap, configRef: withoutApiVersion(bootstrap.configRef)},
    },
    version: typeof spec.version === 'string' ? spec.version : undefined,
  };
}

/** No release treats a new API version of the same template as a change. */
function withoutApiVersion(ref: unknown): JsonObject | undefined {
  if (!isJsonObject(ref)) return undefined;
  const group = ref.apiGroup ?? (typeof ref.apiVersion === 'string' ? splitApiVersion(ref.apiVersion).apiGroup : '');
  return {group, kind: ref.kind, name: ref.name, namespace: ref.namespace};
}
