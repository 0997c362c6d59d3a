import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { LogRecipe } from '../formats/log-registry';
import type { Chunk } from '../replay/chunk';
import type { ByteSource } from '../replay/lines';
import { scannerOf } from '../replay/scan';
import { optimiseSooner } from './optimiser';

export interface ScanSetup {
  descriptor: number;
  size: number;
  recipe: LogRecipe;
  seed: number;
  /** From 1; the main thread is 0. */
  thread: number;
}

export interface ScanJob {
  start: number;
  end: number;
}

export interface ScanOptions {
  source: ByteSource;
  /** Lets other threads read the same file. */
  descriptor?: number;
  recipe: LogRecipe;
  seed: number;
  /** Keep this thread free, as a language server must: it then scans only small logs and the first rows. */
  background?: boolean;
}

const CHUNK_BYTES = 1 << 19;
const SMALL_CHUNK_BYTES = 1 << 17;
/** Code that is optimised during a thread's first chunk is thrown away at its second, so the first is short. */
const FIRST_CHUNK_BYTES = 1 << 15;
/** Below this a thread takes longer to start than it saves. */
const WORTH_A_THREAD = 12 << 20;
const WORTH_THE_BACKGROUND = 2 << 20;
const MOST_THREADS = 3;
const JOBS_AHEAD = 4;
/** A line is garbage as soon as it is read, so a small nursery is enough. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 12 };

/** The chunks of a range of a log, in order, scanned on as many threads as pay. */
export async function* scanInOrder(
  { source, descriptor, recipe, seed, background }: ScanOptions,
  from: number,
  to: number,
): AsyncGenerator<Chunk> {
  const scan = scannerOf(source, recipe, seed);
  const isShared = descriptor !== undefined && to - from > (background ? WORTH_THE_BACKGROUND : WORTH_A_THREAD);
  const threads = isShared
    ? Math.min(Math.max(availableParallelism() - 1, Number(background ?? false)), MOST_THREADS)
    : 0;
  // This thread scans the end while the others finish their queues, so that all stop together.
  const keptBack = background ? 0 : (JOBS_AHEAD - 1) * CHUNK_BYTES;
  if (threads > 0) optimiseSooner();
  const done = new Map<number, Chunk>();
  let unclaimed = from;
  let failure: Error | undefined;
  let wake: (() => void) | undefined;

  const claim = (bytes: number): ScanJob => ({ start: unclaimed, end: (unclaimed = Math.min(unclaimed + bytes, to)) });
  let own: ScanJob | undefined = claim(background ? SMALL_CHUNK_BYTES : FIRST_CHUNK_BYTES);
  const workers = Array.from({ length: threads }, (_, index) => {
    const workerData: ScanSetup = { descriptor: descriptor ?? 0, size: source.size, recipe, seed, thread: index + 1 };
    const worker = new Worker(join(__dirname, 'scan-worker.js'), { workerData, resourceLimits: WORKER_LIMITS });
    const feed = (bytes = CHUNK_BYTES) => unclaimed < to - keptBack && worker.postMessage(claim(bytes));
    worker.on('message', ({ start, chunk }: { start: number; chunk: Chunk }) => {
      done.set(start, chunk);
      feed();
      wake?.();
    });
    worker.on('error', (error) => {
      failure = error;
      wake?.();
    });
    for (let job = 0; job < JOBS_AHEAD; job++) feed(job === 0 ? FIRST_CHUNK_BYTES : CHUNK_BYTES);
    return worker;
  });

  let next = from;
  try {
    while (next < to) {
      if (failure) throw failure;
      const chunk = done.get(next);
      if (chunk) {
        done.delete(next);
        next = chunk.end;
        yield chunk;
        if (background) await setImmediate();
        continue;
      }
      own ??=
        unclaimed < to && !(background && threads > 0)
          ? claim(background ? SMALL_CHUNK_BYTES : CHUNK_BYTES)
          : undefined;
      if (own) done.set(own.start, scan(own.start, own.end));
      await (own ? setImmediate() : new Promise<void>((resolve) => (wake = resolve)));
      own = undefined;
    }
  } finally {
    const stopped = Promise.all(workers.map((worker) => worker.terminate()));
    // A thread that was stopped in mid-job may still be reading the file, which the caller will close.
    if (next < to) await stopped;
  }
}
