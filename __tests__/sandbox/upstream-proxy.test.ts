import { describe, expect, test } from '@jest/globals';
import { upstreamProxy } from '../../src/sandbox/environment.js';

describe('choosing the proxy for a URL', () => {
  const PROXY = 'http://proxy.test:3128';

  test.each([
    ['*', 'https://a.test', true],
    ['corp.test', 'https://git.corp.test', true],
    ['.corp.test', 'https://corp.test', true],
    ['other.test, *.CORP.test', 'https://git.corp.test.', true],
    ['corp.test', 'https://notcorp.test', false],
    ['corp.test:443', 'https://corp.test', true],
    ['corp.test:443', 'http://corp.test', false],
    ['corp.test:8443', 'https://git.corp.test:8443', true],
    ['corp.test:8443', 'https://corp.test', false],
    ['::1', 'http://[::1]:8080', true],
    ['[::1]:8080', 'http://[::1]:8080', true],
    ['[::1]:8080', 'http://[::1]:8081', false],
    ['10.0.0.0/8', 'https://10.2.3.4', true],
    ['10.0.0.0/8', 'https://11.2.3.4', false],
    ['10.0.0.0/99', 'https://10.2.3.4', false],
    ['fd00::/8', 'https://[fd12::1]', true],
    [',', 'https://a.test', false],
  ])('no_proxy=%s exempts %s: %s', (no_proxy, url, isExempt) => {
    expect(upstreamProxy(url, { no_proxy, http_proxy: PROXY, https_proxy: PROXY })).toBe(isExempt ? '' : PROXY);
  });

  test('each scheme has its own variable, lower case first, and http:// is implied', () => {
    const env = { https_proxy: 'proxy.test:3128', HTTPS_PROXY: 'http://other.test' };

    expect(upstreamProxy('https://a.test', env)).toBe(PROXY);
    expect(upstreamProxy('http://a.test', env)).toBe('');
  });

  test.each(['socks5://proxy.test', 'http://me:pass/word@proxy.test'])('%s is refused, and not quoted', (value) => {
    const choose = (): string => upstreamProxy('https://a.test', { HTTPS_PROXY: value });

    expect(choose).toThrow('HTTPS_PROXY is not the URL of an HTTP proxy');
    expect(choose).not.toThrow('proxy.test');
  });
});
