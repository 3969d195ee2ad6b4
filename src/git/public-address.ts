/** A remote's address without its login, query or fragment. Nothing if it is of a form in which those cannot be found. */
export function publicAddress(address = ''): string | undefined {
  const [, scheme = '', login = '', rest = ''] =
    /^((?:https?|ssh|git|file):\/\/)?([^/]*@)?([^?#]*)/.exec(address) ?? [];
  const isPlain = /^[\p{L}\p{N} _.~%+/:[\]-]+$/u.test(rest) && !/::|:\/\//.test(rest.replace(/^\[.*?\]/, ''));
  // An @ that is left may end a password that has a slash in it.
  if (!isPlain || address.slice(scheme.length + login.length).includes('@')) return undefined;
  return `${scheme}${login === 'git@' && !scheme.startsWith('http') ? login : ''}${rest}`;
}
