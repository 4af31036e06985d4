import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import type {OidcConfig} from './oidc.js';

const KEYS = ['id-token', 'refresh-token'] as const;

/** Such a token needs no quoting, in YAML or in JSON. */
const PLAIN_TOKEN = /^[\w+/-][\w.~+/=|-]+$/;

/**
 * Puts refreshed tokens in the place of the old ones, and leaves every other byte of the kubeconfig alone.
 * A provider may honour a refresh token only once, so without this kubectl would be logged out.
 */
export function saveTokens(file: string, old: OidcConfig, fresh: OidcConfig): void {
  // kubectl's own lock.
  const lock = `${file}.lock`;
  writeFileSync(lock, '', {flag: 'wx'});
  try {
    let content = readFileSync(file, 'latin1');
    for (const key of KEYS) {
      const [before, after = ''] = [old[key], fresh[key]];
      if (before === undefined || before === after) continue;
      const entry = new RegExp(String.raw`(?<=\b${key}["']?\s*:\s*(?:[>|]-\s+)?["']?)[\w.~+/=|-]+`, 'g');
      const edited = content.replace(entry, (token) => (token === before ? after : token));
      if (edited === content || !PLAIN_TOKEN.test(after)) throw new Error(`its ${key} cannot be replaced`);
      content = edited;
    }
    // In place, as kubectl does it: the file may be a link or a mount, and has to keep its owner.
    writeFileSync(file, content, 'latin1');
  } finally {
    rmSync(lock);
  }
}
