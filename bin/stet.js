#!/usr/bin/env node
// This is CommonJS, as the build is, since starting the ES module loader would slow every command.
const { existsSync } = require('node:fs')
const { join } = require('node:path')

// From Node 22 on, a later start then need not compile the program again.
require('node:module').enableCompileCache?.()

const program = join(__dirname, '../out/main/cli.cjs')

if (existsSync(program)) {
  require(program)
} else {
  console.error('Stet is not built yet. Run npm start in its folder.')
  process.exitCode = 1
}
