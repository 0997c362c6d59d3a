import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeFolders } from './folders.mjs';

// Every run draws the same cases. GATELENS_SEED and GATELENS_RUNS explore others.
fc.configureGlobal({
  seed: Number(process.env.GATELENS_SEED ?? 20270102),
  numRuns: Number(process.env.GATELENS_RUNS ?? 100),
});

afterAll(removeFolders);
