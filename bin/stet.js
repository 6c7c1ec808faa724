#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'

const program = '../out/main/cli.cjs'

if (existsSync(new URL(program, import.meta.url))) {
  createRequire(import.meta.url)(program)
} else {
  console.error('Stet is not built yet. Run npm start in its folder.')
  process.exitCode = 1
}
