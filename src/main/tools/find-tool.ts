import type { DescribedTool, Tool } from './types'

export const findTool = <Kind extends DescribedTool>(tools: Kind[], name: string): Kind | Tool | undefined =>
  tools.find((tool) => tool.name === name) ?? tools.flatMap((tool) => tool.relative?.(name) ?? [])[0]
