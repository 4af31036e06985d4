/** The functions of sprig 3 that Cluster API offers and this interpreter does not run. */

import {functionNamed} from './functions.js';

/** They may give another result each time, with the same values. */
const UNREPEATABLE =
  `ago bcrypt durationRound encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey
  genSignedCert genSignedCertWithKey htpasswd keys randInt shuffle values`.split(/\s+/);

const REPEATABLE =
  `abbrev abbrevboth add1 add1f addf adler32sum all any append atoi b32dec b32enc base biggest buildCustomCert camelcase cat
  ceil chunk clean compact concat decryptAES deepCopy deepEqual derivePassword dir divf duration ext float64 floor fromJson hello initial
  initials int64 isAbs kebabcase kindIs kindOf maxf merge mergeOverwrite minf mod mulf must_date_modify mustAppend mustChunk mustCompact
  mustDateModify mustDeepCopy mustFirst mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite mustPrepend mustPush
  mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit mustRest mustReverse
  mustSlice mustToDate mustToJson mustToPrettyJson mustToRawJson mustUniq mustWithout nospace omit osBase osClean osDir osExt osIsAbs pick
  pluck plural prepend push regexFindAll regexQuoteMeta regexReplaceAllLiteral regexSplit repeat rest reverse round seq set sha1sum
  sha512sum snakecase split splitn subf substr swapcase title toDate toDecimal toPrettyJson toRawJson toStrings trimAll trimall tuple
  typeIs typeIsLike typeOf unixEpoch unset until untilStep untitle urlJoin urlParse without wrap wrapWith`.split(/\s+/);

/** Cluster API takes these out of sprig, or only Helm has them. */
const KNOWN_ELSEWHERE =
  `now date dateInZone dateModify htmlDate htmlDateInZone randAlpha randAlphaNum randAscii randNumeric randBytes uuidv4
  env expandenv getHostByName toYaml fromYaml toToml include tpl required lookup`.split(/\s+/);

export function isRepeatable(name: string): boolean {
  return !UNREPEATABLE.includes(name);
}

export function isOffered(name: string): boolean {
  return (
    ['and', 'or'].includes(name) ||
    functionNamed(name) !== undefined ||
    REPEATABLE.includes(name) ||
    !isRepeatable(name)
  );
}

/** Any other word is not repeated, as it could be a password. */
export function describeUnoffered(name: string): string {
  return KNOWN_ELSEWHERE.includes(name) ? `the function ${name}` : 'a function';
}
