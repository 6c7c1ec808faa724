import { serveThread } from '../../support/threads'
import { TEXT_JOBS } from './text-jobs'

serveThread(TEXT_JOBS)
