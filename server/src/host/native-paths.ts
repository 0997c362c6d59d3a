import { posix, win32 } from 'node:path';

const SHARE = '/unc:';

/** Converts between a system's paths and the core's, which are absolute and use forward slashes. */
export function pathsOf(platform: string) {
  if (platform !== 'win32') return { toCore: (path: string) => posix.resolve(path), toNative: (file: string) => file };
  return {
    toCore(path: string): string {
      const absolute = win32.resolve(path).replaceAll('\\', '/').replace(/\/$/, '');
      return absolute.startsWith('//')
        ? SHARE + absolute.slice(1)
        : `/${absolute.charAt(0).toLowerCase()}${absolute.slice(1)}`;
    },
    toNative: (file: string): string =>
      (file.startsWith(`${SHARE}/`)
        ? `/${file.slice(SHARE.length)}`
        : file.slice(1).replace(/^\w:$/, '$&/')
      ).replaceAll('/', '\\'),
  };
}

export const { toCore, toNative } = pathsOf(process.platform);
