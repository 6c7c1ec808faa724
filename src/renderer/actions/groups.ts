const FIRST_GROUPS = [
  'Conversation',
  'Message box',
  'Review',
  'On a card',
  'Commands',
  'Timeline',
  'Terminal',
  'View',
  'Project',
]

function rankOf(group: string): number {
  const rank = FIRST_GROUPS.indexOf(group)
  return rank < 0 ? FIRST_GROUPS.length : rank
}

/** In an order that does not depend on which component mounted first. */
export function byGroup<Entry extends { group: string }>(entries: Entry[]): [group: string, entries: Entry[]][] {
  return [...new Set(entries.map(({ group }) => group))]
    .sort((a, b) => rankOf(a) - rankOf(b) || a.localeCompare(b))
    .map((group) => [group, entries.filter((entry) => entry.group === group)])
}
