import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeFolders } from './folders.mjs';

// Every run draws the same cases. GATELENS_SEED and GATELENS_RUNS explore others.
fc.configureGlobal({
  seed: Number(process.env.GATELENS_SEED ?? 20270102),
  numRuns: Number(process.env.GATELENS_RUNS ?? 100),
});

// The commands under test inherit this environment, and their output is compared as plain text.
delete process.env.FORCE_COLOR;
delete process.env.NO_COLOR;

afterAll(removeFolders);
