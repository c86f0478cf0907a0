import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { getRepositoryName } from '../../src/cloud/repository.js'

test.each([
  ['https://github.com/globex/platform.git', 'github.com/globex/platform'],
  ['https://github.com/globex/platform.git/', 'github.com/globex/platform'],
  ['https://www.GitHub.com/Globex/Platform', 'github.com/Globex/Platform'],
  ['https://WWW.github.com/globex/platform', 'www.github.com/globex/platform'],
  ['https://x-access-token:ghs_abc@github.com/globex/platform', 'github.com/globex/platform'],
  ['https://me@corp.test:p@ss@git.test/globex/platform', 'git.test/globex/platform'],
  ['https://git.test/globex/platform.git?token=abc#main', 'git.test/globex/platform'],
  ['https://git.test:443/group/sub/platform', 'git.test/group/sub/platform'],
  ['https://git.test:80/platform', 'git.test/platform'],
  ['http://git.test:8080/globex/platform', 'git.test:8080/globex/platform'],
  ['https://git.test/globex/Data%20Lake/_git/infra', 'git.test/globex/Data Lake/_git/infra'],
  ['ssh://git@git.test:22/globex/platform.git', 'git.test:22/globex/platform'],
  ['git+ssh://git@git.test//srv/platform.git', 'git.test/srv/platform'],
  ['ssh://git@[::1]:2222/globex/platform', '::1:2222/globex/platform'],
  ['git://git.test/globex/platform', 'git.test/globex/platform'],
  ['git@github.com:globex/platform.git', 'github.com/globex/platform'],
  ['git@github.com:3m/platform.git', 'github.com/3m/platform'],
  ['git@git.test:2222/globex/platform.git', 'git.test:2222/globex/platform'],
  ['git@git.test:/srv/platform.git', 'git.test/srv/platform'],
  ['work:globex/platform', 'work/globex/platform']
])('getRepositoryName(%j) returns %j', (url, name) => expect(getRepositoryName(url)).toBe(name))

test.each([
  '/srv/platform.git',
  '../platform',
  './odd:name',
  'file:///srv/platform.git',
  'C:\\repos\\platform',
  'C:/repos/platform',
  'https://token/with/slashes@github.com/globex/platform',
  ''
])('getRepositoryName(%j) returns undefined', (url) => expect(getRepositoryName(url)).toBeUndefined())

test('getRepositoryName never returns a part of a password', async () => {
  const password = fc.string({ unit: fc.constantFrom(...'aZ19:/@?#%\\ ') })
  await fc.assert(
    fc.property(password, fc.constantFrom('', 'bot:'), (secret, user) => {
      const name = getRepositoryName(`https://${user}${secret}@git.test/globex/platform`)
      expect([undefined, 'git.test/globex/platform']).toContain(name)
    }),
    { seed: 7, numRuns: 2000 }
  )
})
