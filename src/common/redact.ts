/** `user:password@`, up to the last `@`, because an unescaped password can contain `/` and `@`. */
const USER_AND_PASSWORD = /(^(?:\w+::)?|:\/\/)[^\s/@:[]*:(?!\/\/|:|\d+\/)\S{0,4096}@/g
/** A token can replace the user name. */
const USER_NAME = /(?<=:\/\/)(?!git@)[^\s/]*@/g
/** `ref` and `depth` are the only parameters of a source URL that cannot hold a key. */
const QUERY_VALUE = /(?<=[?&])(?!ref=|depth=)([\w-]+=)[^\s&]*/g

/** Replaces each of `secrets`, and the credentials and query values of URLs, with `***`. */
export function redactSecrets(text: string, secrets: readonly string[] = []): string {
  return secrets
    .filter(Boolean)
    .toSorted((left, right) => right.length - left.length)
    .reduce((redacted, secret) => redacted.replaceAll(secret, '***'), text)
    .replace(USER_AND_PASSWORD, '$1***@')
    .replace(USER_NAME, '***@')
    .replace(QUERY_VALUE, '$1***')
}
