// What documentation and development set-ups put where a credential would go.
// The whole of the secret part must be made up: a real token with `example` beside it is still a token.

const LOGIN = /:\/\/([^:/\s]*):([^@\s]*)@([^/?\s]*)/;
/** A login for one of these opens nothing that a reader could reach. */
const LOCAL_OR_MADE_UP_HOST =
  /^(?:[\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.(?:docker|containers)\.internal|(?:[\w.-]+\.)?(?:example(?:\.\w+)?|test|invalid|localhost))(?![\w.@-])/;
const PRIVATE_HOST =
  /^(?:(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+|[\w.-]+\.(?:local|internal|svc))(?![\w.@-])/;
const STOCK_PASSWORD = /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|guest|test|dev|docker|example)$/i;
/** The login that Oracle's manuals, and many since, use. */
const DOCUMENTED_LOGIN = 'scott:tiger';
const BLANK = /^(?:<[a-z _-]+>|\[[a-z _-]+\]|%\(\w+\)s|\$[a-z_]+|\*+|\.{3,}|x+|X+)$/i;
const PASSWORD_IN_WORDS =
  /^(?:(?:your|my|the|db|database|user|app|example|some)[_-]?){0,3}(?:pass(?:word|wd)?|pwd|secret|token|change[_-]?(?:me|it|this)|placeholder|redacted)(?:[_-]?here)?$/i;

const TELLING_WORD = /^(?:your|my|here|token|example|sample|placeholder|changeme|redacted|dummy|fake)$/i;
const CROSSED_OUT = /x{4,}|X{4,}|0{8,}/g;
const WORD_OR_NUMBER = /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|\d{1,13}|\w{0,5})$/;
/** AWS ends the keys in its documentation so. */
const DOCUMENTED_KEY = /EXAMPLE(?:KEY)?["']?$/;

function isHarmlessLogin(user: string, password: string, host: string): boolean {
  if (LOCAL_OR_MADE_UP_HOST.test(host) || `${user}:${password}` === DOCUMENTED_LOGIN) return true;
  if (BLANK.test(password) || PASSWORD_IN_WORDS.test(password)) return true;
  return PRIVATE_HOST.test(host) && STOCK_PASSWORD.test(password);
}

function isMadeUpToken(token: string): boolean {
  const parts = token.split(/[-_./:=\s"']+/);
  return (
    parts.some((part) => TELLING_WORD.test(part) || part.search(CROSSED_OUT) >= 0) &&
    parts.every((part) => WORD_OR_NUMBER.test(part.replace(CROSSED_OUT, '')))
  );
}

/** Whether `value`, which has the shape of a credential, is only an example of one or a local login. */
export function isPlaceholder(value: string): boolean {
  const [login, user = '', password = '', host = ''] = LOGIN.exec(value) ?? [];
  return login ? isHarmlessLogin(user, password, host) : DOCUMENTED_KEY.test(value) || isMadeUpToken(value);
}
