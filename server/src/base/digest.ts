import { createHash } from 'node:crypto';

/** The link of a hash chain. */
export const sha256 = (data: string | Uint8Array): string =>
  `sha256:${createHash('sha256').update(data).digest('hex')}`;

/** What a first line says, having none before it. */
export const CHAIN_START = `sha256:${'0'.repeat(64)}`;
