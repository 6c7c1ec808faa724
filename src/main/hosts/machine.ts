type Machine = Pick<NodeJS.Process, 'platform' | 'arch'>

/** Why no project can be opened on such a machine, and what to do. Undefined where one can. */
export function obstacleOn({ platform, arch }: Machine): { cause: string; cure: string } | undefined {
  if (platform !== 'win32' || arch !== 'arm64') return undefined
  return {
    cause: "Stet's database library, libsql, has no build for Windows on ARM64.",
    cure: "Use Stet's installer, or install Stet with the x64 build of Node.js. Windows 11 runs both under emulation.",
  }
}
