import {KNOWN_RELEASES} from '../controllers/release/cluster-api.js';
import {POLICIES, type Policy} from '../model/objects.js';
import {UsageError} from '../util/errors.js';
import {parseTime} from '../util/time.js';
import {formatVersion, type ParsedVersion, parseVersion} from '../util/version.js';

/** Checks the values that both a flag and the library take. `name` is what the user called the option. */

export function toRelease(text: string, name = '--capi-version'): ParsedVersion {
  const version = parseVersion(text);
  if (version && version.to >= KNOWN_RELEASES.from) return version;
  throw new UsageError(
    `${name} "${text}" is not a Cluster API release.`,
    `Give one from ${formatVersion(KNOWN_RELEASES.from)} on, such as v1.10.2.`,
  );
}

export function toInstant(text: string, name = '--now'): number {
  const instant = parseTime(text);
  if (instant !== undefined) return instant;
  throw new UsageError(`${name} "${text}" is not an RFC 3339 time.`, 'Give one such as 2026-03-01T12:00:00Z.');
}

export function parsePolicy(text: string, name = '--policy'): Policy {
  const policy = POLICIES.find((name) => name.toLowerCase() === text.toLowerCase());
  if (policy) return policy;
  throw new UsageError(`${name} "${text}" is not a delete policy.`, `Choose one of ${POLICIES.join(', ')}.`);
}

export function toCount(text: string, name = '--replicas'): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 31) return Number(text);
  throw new UsageError(
    `${name} "${text}" is not a replica count.`,
    'Give the final count as a whole number, 0 or more.',
  );
}
