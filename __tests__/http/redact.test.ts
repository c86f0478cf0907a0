import { expect, test } from '@jest/globals'
import { redactSecrets } from '../../src/common/redact.js'

test.each([
  ['git::https://me:hunter2@h/r.git//b?ref=v1', 'git::https://***@h/r.git//b?ref=v1'],
  ['git::https://hunter2@h/r.git', 'git::https://***@h/r.git'],
  ['git::https://me:hun/t@er2@h/r.git', 'git::https://***@h/r.git'],
  [
    "fatal: unable to access 'https://me:hun/ter2@h/r.git': error",
    "fatal: unable to access 'https://***@h/r.git': error"
  ],
  ['me:hunter2@h:r.git', '***@h:r.git'],
  ['git::ssh://git@h:22/r.git?sshkey=hunter2&ref=a@b', 'git::ssh://git@h:22/r.git?sshkey=***&ref=a@b'],
  ['git@h:o/r.git?ref=a@b', 'git@h:o/r.git?ref=a@b'],
  ['git::https://h:8443/r.git?ref=web@1', 'git::https://h:8443/r.git?ref=web@1'],
  ['git::https://[::1]/r.git?ref=web@1', 'git::https://[::1]/r.git?ref=web@1'],
  ['/catalog/web@1', '/catalog/web@1']
])('redactSecrets(%j) returns %j', (text, expected) => expect(redactSecrets(text)).toBe(expected))

test('redactSecrets replaces a secret that contains another one completely', () => {
  expect(redactSecrets('abc abcdef', ['', 'abc', 'abcdef'])).toBe('*** ***')
})
