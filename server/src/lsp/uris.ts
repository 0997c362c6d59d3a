import { URI } from 'vscode-uri';
import { pathsOf } from '../host/native-paths';

/** Converts between an editor's URIs and the core's paths. An editor's own spelling of a URI is handed back to it as it came. */
export class Uris {
  private readonly spellings = new Map<string, string>();
  private readonly paths;

  constructor(private readonly platform: string = process.platform) {
    this.paths = pathsOf(platform);
  }

  fileOf(uri: string): string {
    const { scheme, authority, path } = URI.parse(uri);
    if (scheme !== 'file') return `/${scheme}:/${authority}${path}`.replace(/\/+/g, '/');
    return this.paths.toCore(
      authority ? `//${authority}${path}` : this.platform === 'win32' ? path.replace(/^\/(?=\w:)/, '') : path,
    );
  }

  remember(uri: string): string {
    const file = this.fileOf(uri);
    this.spellings.set(file, uri);
    return file;
  }

  uriOf(file: string): string {
    return (
      this.spellings.get(file) ??
      URI.file(this.platform === 'win32' ? this.paths.toNative(file).replaceAll('\\', '/') : file).toString()
    );
  }
}
