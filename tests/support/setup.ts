import fc from 'fast-check'

fc.configureGlobal({ seed: Number(process.env.STET_TEST_SEED ?? 1) })
