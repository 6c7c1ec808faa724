import { parse } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

/** Ships the licences of what is bundled. Each worker is a build of its own, and needs its own file. */
const licenses = (): Plugin => ({
  name: 'licenses',
  config({ build }) {
    const input = build?.rolldownOptions?.input
    return {
      build: { license: { fileName: `licenses/${typeof input === 'string' ? parse(input).name : 'index'}.md` } },
    }
  },
})

/**
 * libsql's loader takes a diagnostic report of the whole process to learn its C library, which waits for every worker.
 * Given none, it goes by detect-libc, which it asks in any case.
 */
const libsqlWithoutReport = (): Plugin => ({
  name: 'libsql-without-report',
  transform: {
    filter: { id: /@neon-rs.load/ },
    handler: (code) => code.replace('process.report?.getReport()', 'undefined'),
  },
})

/**
 * What `stet run` loads, in its order, each with all that it imports. The bundler would cut them into thirty files.
 * A dot stands for either kind of slash.
 */
const START_STAGES = {
  start:
    /main.(settings.home|hosts.(cli.arguments|credentials|error-log|installation|machine|process-events|project-folder))\.ts$/,
  'drafts-thread': /main.drafts.drafts-thread\.ts$/,
  profile: /main.(hosts.profile|providers.failures)\.ts$/,
  'project-files': /main.hosts.cli.run\.ts$/,
  project: /main.hosts.(project|cli.run-turn)\.ts$/,
}

// Everything in devDependencies is bundled: one file loads much faster than a package's hundreds.
export default defineConfig({
  main: {
    plugins: [licenses(), libsqlWithoutReport()],
    resolve: { mainFields: ['module', 'main'] },
    build: {
      // The command line runs on the person's own Node, which may be older than Electron's.
      target: 'node20',
      // These are dependencies for their binaries. Their code is bundled, so libsql's version is pinned to match it.
      externalizeDeps: { exclude: ['@vscode/ripgrep', 'libsql'] },
      rolldownOptions: {
        input: { desktop: 'src/main/hosts/desktop/main.ts', cli: 'src/main/hosts/cli/main.ts' },
        // Most of what is bundled never runs, so it should not be compiled at the start.
        optimization: { pifeForModuleWrappers: false },
        output: {
          // Less to read at each start. Functions keep their names, for the log's stack traces.
          minify: { mangle: { toplevel: false, keepNames: true }, compress: false, codegen: { asciiOnly: true } },
          format: 'cjs',
          // Loading with require alone spares every start the ES module loader.
          dynamicImportInCjs: false,
          codeSplitting: { groups: Object.entries(START_STAGES).map(([name, test]) => ({ name, test })) },
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          comments: { jsdoc: false, annotation: false },
        },
      },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react(), licenses()],
    // The flag keeps a second copy of every grammar out of the diff view's worker.
    worker: { format: 'es', rolldownOptions: { transform: { define: { __DIFFS_WORKER__: 'true' } } } },
    // The content security policy allows no font in a data: URL.
    build: { minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 4000 },
  },
})
