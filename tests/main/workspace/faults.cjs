// Preloaded into a child process, in each of its threads, to make the file system fail as the environment says.
const fs = process.getBuiltinModule('node:fs')
const { KILL_AT, KILL_WITH = 'SIGKILL', KILL_ONCE_THERE, WATCH_ERROR, HELD, PROJECT } = process.env

if (WATCH_ERROR) {
  fs.watch = () => {
    throw Object.assign(new Error('watch failed'), { code: WATCH_ERROR })
  }
}

// As under a virus scanner, each name in the project can be renamed or removed only after that many tries. Someone may
// save or delete a file meanwhile.
if (HELD) {
  const { tries, only = '', saves, deletes } = JSON.parse(HELD)
  const { unlinkSync } = fs
  const tried = {}
  for (const name of ['renameSync', 'unlinkSync', 'rmdirSync']) {
    const real = fs[name]
    fs[name] = (...paths) => {
      const path = String(paths.at(-1))
      const key = `${name} ${paths}`
      tried[key] = (tried[key] ?? 0) + 1
      if (!path.startsWith(PROJECT) || !path.endsWith(only) || tried[key] > tries) return real(...paths)
      if (saves) fs.writeFileSync(path, saves)
      if (deletes) unlinkSync(path)
      throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY' })
    }
  }
}

// KILL_AT counts the moments before, amid and after the calls that change the project. A signal that can be caught
// comes again at each later moment.
if (KILL_AT) {
  const { writeSync } = fs
  let left = Number(KILL_AT)
  const moment = (first) => {
    if (--left > 0) return
    if (KILL_WITH === 'SIGKILL') first?.()
    process.kill(process.pid, KILL_WITH)
  }
  const calls = ['writeFileSync', 'ftruncateSync', 'symlinkSync', 'renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync']
  let isFirst = true
  for (const name of calls) {
    const real = fs[name]
    fs[name] = (...inputs) => {
      const [target, bytes] = inputs
      const isInProject = name === 'writeFileSync' ? typeof target === 'number' : inputs.join().includes(PROJECT)
      if (!isInProject) return real(...inputs)
      if (isFirst) moment()
      isFirst = false
      if (name === 'writeFileSync') moment(() => writeSync(target, bytes.subarray(0, bytes.length >> 1)))
      const result = real(...inputs)
      moment()
      return result
    }
  }
}

// Dies as soon as that file has been put in its place.
if (KILL_ONCE_THERE) {
  for (const name of ['renameSync', 'linkSync']) {
    const real = fs[name]
    fs[name] = (from, to) => {
      real(from, to)
      if (to === KILL_ONCE_THERE) process.kill(process.pid, 'SIGKILL')
    }
  }
  process.getBuiltinModule('node:module').syncBuiltinESMExports()
}
