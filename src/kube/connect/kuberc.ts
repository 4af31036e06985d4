/** The one thing in kubectl's preferences that concerns a plugin: which credential plugins a kubeconfig may run. */

import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as v from 'valibot';
import {codeOf, describeFileError, UsageError, UserError} from '../../util/errors.js';
import {valueAt} from '../../util/json.js';
import {list, MalformedObject, read, section, text} from '../../util/schema.js';
import {decodeText, parseGoYaml} from '../../util/yaml.js';
import {kubeFolder} from './surroundings.js';

const preferencesSchema = section({
  credentialPluginPolicy: v.pipe(text, v.optional(v.picklist(['AllowAll', 'DenyAll', 'Allowlist'], 'policy'))),
  credentialPluginAllowlist: list(v.object({command: text})),
});

export interface PluginPolicy {
  readonly path: string;
  readonly allowed: readonly string[];
}

/** Undefined if every plugin may run. A file that cannot be read might forbid one, so that is an error. */
export function loadPluginPolicy(flag: string | undefined, env: NodeJS.ProcessEnv): PluginPolicy | undefined {
  if (env.KUBERC === 'off' && flag) throw new UsageError('KUBERC=off contradicts --kuberc.', 'Keep one of them.');
  if (env.KUBERC === 'off' || env.KUBECTL_KUBERC?.toLowerCase() === 'false') return undefined;
  const named = flag ?? (env.KUBERC || undefined);
  const path = named ?? join(kubeFolder(env), 'kuberc');
  try {
    return policyIn(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && !named) return undefined;
    throw new UserError(
      `Cannot read the kuberc ${path}: ${describeFileError(error)}.`,
      'Correct the file, or check --kuberc and KUBERC.',
    );
  }
}

function policyIn(path: string): PluginPolicy | undefined {
  const documents = parseGoYaml(decodeText(readFileSync(path)));
  const {credentialPluginPolicy: policy = 'AllowAll', credentialPluginAllowlist: entries} = read(
    preferencesSchema,
    documents.find((document) => valueAt(document, 'kind') === 'Preference'),
  );
  if ((policy === 'Allowlist') !== entries.length > 0)
    throw new MalformedObject('credentialPluginAllowlist goes with the policy Allowlist, and only with that');
  const allowed = entries.flatMap(({command}) => command ?? []);
  if (allowed.length < entries.length)
    throw new MalformedObject('each entry of credentialPluginAllowlist needs a command');
  return policy === 'AllowAll' ? undefined : {path, allowed};
}
