import { withoutSecrets } from '../../sandbox/secrets'
import { anthropicAccessOf, type Profile } from '../profile'

/** A shorter value would match ordinary words. */
const LEAST_LENGTH = 8
/** Some gateways take a token in the path of their address. */
const LONG_SEGMENT = /(?<=[^/]\/)[^/]{16,}/g
const PASSWORD_IN_ADDRESS = /(?<=:\/\/)[^/\s@]+(?=@)/g

/** A service may quote what it was sent. This gives a function that takes every secret that Stet knows out of a text. */
export async function hiderOfSecrets(profile: Profile): Promise<(text: string) => string> {
  const { keys, providerKeys, userSettings } = profile
  const { providers = {}, baseUrl } = userSettings.view().values
  const environment = await profile.environment()
  const harmless = withoutSecrets(environment)
  // A key that cannot be read was sent nowhere.
  const accesses = await Promise.allSettled([
    anthropicAccessOf(keys, userSettings),
    ...Object.entries(providers).map(([name, setting]) => providerKeys.of(name, setting).current()),
  ])
  const addresses = [baseUrl, environment.ANTHROPIC_BASE_URL, ...Object.values(providers).map((each) => each.baseUrl)]
  const headerValues = [
    ...accesses.flatMap((access) => (access.status === 'fulfilled' && access.value.headers?.split('\n')) || []),
    ...Object.values(providers).flatMap(({ headers = {} }) => Object.values(headers)),
  ]
  const secrets = [
    ...accesses.flatMap((access) => (access.status === 'fulfilled' ? [access.value.key, access.value.token] : [])),
    // Word by word, since "Bearer" and the header's name are not always quoted with it.
    ...headerValues.flatMap((value) => value.split(/[\s:]+/)),
    ...addresses.flatMap((address) => address?.match(LONG_SEGMENT) ?? []),
    ...Object.entries(environment).map(([name, value]) => (name in harmless ? undefined : value)),
  ]
    .filter((secret): secret is string => secret !== undefined && secret.length >= LEAST_LENGTH)
    .sort((one, other) => other.length - one.length)
  return (text) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text).replace(PASSWORD_IN_ADDRESS, '[hidden]')
}
