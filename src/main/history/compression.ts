import { promisify } from 'node:util'
import { deflateRaw, deflateRawSync, inflateRaw, inflateRawSync, type ZlibOptions } from 'node:zlib'
import { codeOf } from '../support/errors'

/** Setting up zlib's full window costs more than compressing a small file. */
function optionsFor(size: number): ZlibOptions {
  const windowBits = Math.min(15, Math.max(9, Math.ceil(Math.log2(size + 512))))
  return { level: 1, windowBits, memLevel: windowBits - 7, chunkSize: Math.max(64, size >> 1) }
}

export const compressSync = (bytes: Buffer): Buffer => deflateRawSync(bytes, optionsFor(bytes.length))

export const compress = (bytes: Buffer): Promise<Buffer> => promisify(deflateRaw)(bytes, optionsFor(bytes.length))

function unlessDamaged(error: unknown): undefined {
  if (!/^(Z_|ERR_INVALID_ARG_TYPE)/.test(codeOf(error) ?? '')) throw error
}

/** Undefined when the data is damaged. */
export function expandSync(data: ArrayBuffer): Buffer | undefined {
  try {
    return inflateRawSync(data)
  } catch (error) {
    return unlessDamaged(error)
  }
}

/** Undefined when the data is damaged. */
export const expand = (data: ArrayBuffer, size: number): Promise<Buffer | undefined> =>
  promisify(inflateRaw)(data, { chunkSize: size + 64 }).catch(unlessDamaged)
