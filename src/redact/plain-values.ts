// `setup_env` holds settings beside secrets. To redact `true` would blank ordinary code and withhold the fix.

const SWITCH = /^(true|false|yes|no|on|off|none|null|always|never|auto|enabled?|disabled?)$/i;
const SECRET_WORD =
  /token|secret|(?<!by|com)pass|key(?!ring)|auth(?!or(?!i))|cred|licen[cs]e|cookie|session|bearer|hook|(?<![a-z])(pat|pin|pwd?|otp|salt|seed|dsn)(?![a-z])/i;
/** Such a variable says where a secret is, or how it is used. */
const ABOUT_A_SECRET = /(?<!hook)_(url|uri|host|file|path|dir|type|mode)$/i;
/** A word, a small number, or a tag such as `x86`, `cu118` and `python3`. */
const PLAIN_PIECE = /^([A-Z]?[a-z]{0,15}|[A-Z]{1,15}|\d{1,6}|[a-z]{1,3}\d{1,3}|\d{1,4}[a-zA-Z]{1,2}\d?)$/;
const PIECE_OF_PLACE = /^[a-z]{1,12}\d{1,2}$/;
const PLACE_OR_FLAGS = /^([a-z+]+:\/\/|[.~]{0,2}\/|-|[a-z\d.-]+\.[a-z]{2,6}([:/]|$))/;
/** More words than fit in this could be a passphrase. */
const MAX_PHRASE = 16;

function isPlain(value: string): boolean {
  const pieces = value.split(/[\s/:.,_=~*+-]/);
  if (!PLACE_OR_FLAGS.test(value))
    return value.length <= MAX_PHRASE && !SECRET_WORD.test(value) && pieces.every((each) => PLAIN_PIECE.test(each));
  const hasSecretFlag = value.split(/\s/).some((word) => word.startsWith('-') && SECRET_WORD.test(word));
  // A login or a query leaves its `@` or `?` in a piece.
  return !hasSecretFlag && pieces.every((piece) => PLAIN_PIECE.test(piece) || PIECE_OF_PLACE.test(piece));
}

/** Whether a variable may hold a secret. It does unless both its name and its value are plainly something else. */
export function maybeSecret(name: string, written: string): boolean {
  const value = written.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (SWITCH.test(value)) return false;
  return (SECRET_WORD.test(name) && !ABOUT_A_SECRET.test(name)) || !isPlain(value);
}
