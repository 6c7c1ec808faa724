import type { PromptImage } from '../../../shared/conversation'

// An unsent prompt's images are megabytes: too much for the preferences, which are rewritten as the person types.
const STORE = 'draft-images'

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(new Error(`The images of the message could not be kept: ${request.error?.message}`))
  })

let database: Promise<IDBDatabase> | undefined

async function openStore(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const request = indexedDB.open('stet', 1)
    request.onupgradeneeded = () => request.result.createObjectStore(STORE)
    database = resultOf(request)
  }
  return (await database).transaction(STORE, mode).objectStore(STORE)
}

export async function loadImages(name: string): Promise<PromptImage[] | undefined> {
  return (await resultOf((await openStore('readonly')).get(name))) as PromptImage[] | undefined
}

export async function saveImages(name: string, images: PromptImage[]): Promise<void> {
  const store = await openStore('readwrite')
  if (images.length > 0) await resultOf(store.put(images, name))
  else await resultOf(store.delete(name))
}
