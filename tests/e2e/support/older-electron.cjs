// Playwright needs this to drive an older Electron, where a current one cannot be had.
process.getBuiltinModule ??= require
