#!/usr/bin/env node
// This is CommonJS, as the build is, since starting the ES module loader would slow every command.
const { existsSync } = require('node:fs')
const { join } = require('node:path')

const program = join(__dirname, '../out/main/cli.cjs')

if (existsSync(program)) {
  require(program)
} else {
  console.error('Stet is not built yet. Run npm start in its folder.')
  process.exitCode = 1
}
