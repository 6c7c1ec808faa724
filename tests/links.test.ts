import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'

const root = resolve(import.meta.dirname, '..')
const docs = readdirSync(join(root, 'docs'), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name))
const pages = [join(root, 'README.md'), join(root, 'CONTRIBUTING.md'), ...docs.filter((path) => path.endsWith('.md'))]

const flatten = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(flatten) : [])]
const nodesOf = new Map(pages.map((page) => [page, flatten(fromMarkdown(readFileSync(page)))]))

/** The anchor that GitHub gives a heading. */
const anchorOf = (heading: Nodes) =>
  flatten(heading)
    .map((node) => ('value' in node ? node.value : ''))
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-')

const links = pages.flatMap((page) =>
  nodesOf
    .get(page)!
    .flatMap((node) => ('url' in node && !/^[a-z]+:/.test(node.url) ? [node.url] : []))
    .map((url) => {
      const [path, anchor] = url.split('#')
      return { name: `${relative(root, page)}: ${url}`, target: path ? resolve(dirname(page), path) : page, anchor }
    }),
)

test('every relative link in the manual leads to a file, and to a heading where it names one', () => {
  const hasHeading = (page: string, anchor: string) =>
    nodesOf.get(page)?.some((node) => node.type === 'heading' && anchorOf(node) === anchor)
  const broken = links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !hasHeading(target, anchor)))
  expect(broken.map(({ name }) => name)).toEqual([])
})

test('every page and picture of the manual is linked to', () => {
  const targets = new Set(links.map(({ target }) => target))
  const unlinked = docs.filter((path) => /\.(md|png)$/.test(path) && !targets.has(path))
  expect(unlinked.map((path) => relative(root, path))).toEqual([])
})
