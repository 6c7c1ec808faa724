import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { parse } from 'yaml'

const config = parse(readFileSync('electron-builder.yml', 'utf8'))

test("the installers' configuration fits electron-builder's schema", () => {
  const schema = createRequire(import.meta.url)('app-builder-lib/scheme.json')
  const validate = new Ajv({ strict: false, allErrors: true }).compile(schema)
  validate(config)
  expect(validate.errors).toBeNull()
  expect(validate({ ...config, asarUnpacked: [] })).toBe(false)
  expect(existsSync(config.icon)).toBe(true)
})
