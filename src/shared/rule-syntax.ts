/** A tool's name, alone or with a pattern in brackets. The name may be an MCP server's, and may hold stars. */
export const RULE_SYNTAX = /^([A-Z*][\w*-]*|mcp__[\w*.-]+)(?:\(([\s\S]*)\))?$/
