/** The three versions of anything under review: the project's, the agent's, and what Accept would write. */
export type Version = 'base' | 'proposed' | 'kept'
export type Versions<Value> = Record<Version, Value>

export const versionsOf = <Value>(valueOf: (version: Version) => Value): Versions<Value> => ({
  base: valueOf('base'),
  proposed: valueOf('proposed'),
  kept: valueOf('kept'),
})

export interface Carried<Value> {
  versions: Versions<Value>
  /** The agent changed what the person had rejected or reworded, and the person's choice was left standing. */
  isUnsure: boolean
}

/**
 * What becomes of the other two versions when one is replaced. This one rule holds for lines, whole files, paths and
 * modes alike. Undefined: the project changed what is still to be written.
 */
export function carry<Value>(
  versions: Versions<Value>,
  moved: Version,
  next: Value,
  isSame: (a: Value, b: Value) => boolean,
): Carried<Value> | undefined {
  const { base, proposed, kept } = versions
  const giving = (changed: Partial<Versions<Value>>, isUnsure = false): Carried<Value> => ({
    versions: { ...versions, ...changed, [moved]: next },
    isUnsure,
  })
  if (moved === 'kept') return giving({})
  if (moved === 'proposed') {
    return isSame(kept, proposed) ? giving({ kept: next }) : giving({}, !isSame(next, proposed) && !isSame(next, kept))
  }
  if (isSame(kept, base)) return giving(isSame(proposed, base) ? { proposed: next, kept: next } : { kept: next })
  return [base, proposed, kept].some((version) => isSame(next, version)) ? giving({}) : undefined
}
