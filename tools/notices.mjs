// The bundles hold other people's libraries, whose licences must travel with them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** @param metafiles what esbuild says went into each bundle */
export function writeNotices(metafiles, file) {
  const inputs = metafiles.flatMap(({ inputs: files }) => Object.keys(files));
  const folders = [
    ...new Set(inputs.flatMap((path) => /^(?!lazy:).*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [])),
  ].sort();
  const notices = folders.map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const text = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${text ? readFileSync(`${folder}/${text}`, 'utf8').trim() : ''}\n`;
  });
  writeFileSync(file, notices.join(`\n${'-'.repeat(80)}\n\n`));
}
