import { explainFileError, InputError, IntBuffer, quote, readLines, type Controls } from '@newsloom/core';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { IRIS, rankOf, REDIRECT, type NameRow, type WikidataSource } from './source';

const SUBJECT = `<${IRIS.entity}`;
const STATEMENT =
  /^<[^>]+\/Q(\d+)>\s+<http:\/\/www\.(?:wikidata\.org\/prop\/direct\/P(\d+)|w3\.org\/2002\/07\/owl#sameAs)>\s+<http:\/\/www\.wikidata\.org\/entity\/Q(\d+)>/;
const TAG = /"@([\w-]+)\s*\.\s*$/;

/** Nearly all of a dump's billions of lines are about other subjects, and are not parsed. */
async function forEachLineOn(
  path: string,
  ids: string[],
  { signal }: Controls,
  onLine: (line: string, id: string) => void,
): Promise<void> {
  const wanted = new Map(ids.map((id) => [id, id]));
  let [start, id, isWikidata]: [string, string | undefined, boolean] = ['\n', undefined, false];
  await readLines(path, (line) => {
    if (!line.endsWith('.') && !/\.\s*$|^\s*#/.test(line))
      throw new InputError(
        `expected an N-Triples statement, found ${quote(line)}. The file may be cut short.`,
      );
    if (!line.startsWith(start)) {
      if (!line.startsWith(SUBJECT)) return;
      signal?.throwIfAborted();
      start = line.slice(0, line.indexOf('>') + 1);
      [id, isWikidata] = [wanted.get(start.slice(SUBJECT.length, -1)), true];
    }
    if (id) onLine(line, id);
  });
  if (!isWikidata) throw new InputError(`${path}: expected N-Triples whose lines start with ${SUBJECT}Q…>.`);
}

/** A Wikidata dump in N-Triples, gzipped or not. It is read once for each hop, and once for the names. */
export function dumpSource(path: string): WikidataSource {
  if (/\.bz2$/i.test(path))
    throw new InputError(`${path}: bzip2 is not read. Use the .nt.gz dump, or unpack this one.`);
  return {
    batchSize: Infinity,
    async identity() {
      const { size, mtimeMs } = await stat(path).catch((error: unknown) =>
        Promise.reject(explainFileError(path, error)),
      );
      return [resolve(path), size, mtimeMs];
    },
    async triples(ids, controls) {
      const triples = new IntBuffer();
      await forEachLineOn(path, ids, controls, (line) =>
        STATEMENT.exec(line)
          ?.slice(1)
          .forEach((number) => triples.push(Number(number ?? REDIRECT))),
      );
      return triples.toArray();
    },
    async names(ids, language, controls) {
      const parser = new (await import('n3')).Parser({ format: 'N-Triples' });
      const rows: NameRow[] = [];
      await forEachLineOn(path, ids, controls, (line, id) => {
        const predicate = [IRIS.label, IRIS.alias].find((iri) => line.includes(`<${iri}>`));
        const rank = predicate && rankOf(predicate, TAG.exec(line)?.[1] ?? '', language);
        if (typeof rank !== 'number') return;
        try {
          // A copy, since a slice would keep its piece of the file in memory.
          rows.push([id, Buffer.from(parser.parse(line)[0].object.value).toString(), rank]);
        } catch {
          throw new InputError(`expected an N-Triples statement, found ${quote(line)}.`);
        }
      });
      return rows;
    },
  };
}
