import { expect, test } from '@jest/globals'
import { parseGitUrl, resolveRelativeUrl } from '../../src/git/url.js'

test.each([
  [
    'HTTPS://me:p@ss@host.test:8443/o/r.git',
    { protocol: 'https', userInfo: 'me:p@ss', hostname: 'host.test', port: '8443', path: 'o/r.git' }
  ],
  ['git@host.test:22/r', { protocol: 'scp', userInfo: 'git', hostname: 'host.test', path: '22/r' }],
  ['ssh://[::1]/r', { protocol: 'ssh', hostname: '[::1]', path: 'r' }],
  ['ext::command', undefined],
  ['file:///srv/r', undefined],
  ['C:/r', undefined]
])('parseGitUrl(%j) returns %j', (url, expected) => expect(parseGitUrl(url)).toEqual(expected))

test.each([
  ['https://host.test/o/r.git', '../lib.git', 'https://host.test/o/lib.git'],
  ['https://host.test/o/r/', './lib', 'https://host.test/o/r/lib'],
  ['https://host.test:8443/o/r', '../../../../other.test/lib', 'https://host.test:8443/other.test/lib'],
  ['git@host.test:o/r', '../../../p/lib', 'git@host.test:p/lib'],
  ['file:///srv/r.git', '../lib.git', 'file:///srv/lib.git'],
  ['/srv/r.git', '../../lib.git', '/lib.git']
])('resolveRelativeUrl(%j, %j) returns %j', (baseUrl, relativeUrl, expected) =>
  expect(resolveRelativeUrl(baseUrl, relativeUrl)).toBe(expected)
)
