import { basename, dirname, join } from 'node:path'
import { build, type Plugin } from 'vite'
import manifest from '../../package.json' with { type: 'json' }

const SUFFIX = '?modulePath'
const OUT_DIR = join(import.meta.dirname, '../../out/test')

/** Bundles a TypeScript module into a file that a worker or a child process can run. */
async function bundle(input: string) {
  const name = `${basename(dirname(input))}-${basename(input, '.ts')}-${process.pid}.cjs`
  await build({
    configFile: false,
    logLevel: 'error',
    plugins: [modulePathPlugin()],
    resolve: { mainFields: ['module', 'main'] },
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: {
      ssr: input,
      target: 'node20',
      outDir: OUT_DIR,
      emptyOutDir: false,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: name, codeSplitting: false } },
    },
  })
  return join(OUT_DIR, name)
}

/** Gives tests the `?modulePath` imports that electron-vite gives the build. */
export function modulePathPlugin(): Plugin {
  return {
    name: 'module-path',
    enforce: 'pre',
    async load(id) {
      if (id.endsWith(SUFFIX)) return `export default ${JSON.stringify(await bundle(id.slice(0, -SUFFIX.length)))}`
    },
  }
}
