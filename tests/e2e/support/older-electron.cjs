// Lets the desktop spec run in an older Electron too, where a current one cannot be had. A current one has all of these.
process.getBuiltinModule ??= require
URL.canParse ??= (address) => {
  try {
    return Boolean(new URL(address))
  } catch {
    return false
  }
}
