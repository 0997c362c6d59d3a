import { statSync } from 'node:fs';
import { toNative } from './native-paths';

export interface Stamp {
  /** Differs once the file has changed; empty while there is none. */
  stamp: string;
  /** Until then a second write could leave the stamp as it is, since file times move in ticks. */
  unsureUntil: number;
}

export function stampOf(file: string): Stamp {
  try {
    const stats = statSync(toNative(file), { throwIfNoEntry: false });
    if (!stats) return { stamp: '', unsureUntil: 0 };
    const tick = stats.mtimeMs % 1000 === 0 ? 2000 : 50;
    return { stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, unsureUntil: stats.ctimeMs + tick };
  } catch {
    return { stamp: 'unreadable', unsureUntil: 0 };
  }
}
