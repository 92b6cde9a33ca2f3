// NeMig: a log like MIND's without times, and articles and a graph in almost valid N-Triples.
import { InputError, MAX_LINE_LENGTH, readText, wikidataId, type Mention } from '@newsloom/core';
import { join } from 'node:path';
import type { ArticleRecord } from './articles-builder';
import type { Folder } from './folder';
import { parseRdf } from './knowledge/rdf';
import { readBehaviors } from './mind/behaviors';
import { MIND_LOG } from './mind/read';
import type { Format, Reading } from './reading';

export const NEMIG_FILE = /^nemig_.*\.nt(\.gz)?$/i;
const ARTICLE_PART = /\/news_(title|abstract|evt)_(\d+)$/;

/** Joins the lines of a literal, and escapes the bars in IRIs. Line numbers stay as they were. */
async function* repaired(path: string): AsyncGenerator<string> {
  const repair = (statement: string): string => {
    const lines = statement
      .replace(/<[^>\s]*\|[^>\s]*>/g, (iri) => iri.replaceAll('|', '%7C'))
      .trimEnd()
      .split(/\r?\n/);
    return lines.join('\\n') + '\n'.repeat(lines.length);
  };
  let rest = '';
  for await (const text of readText(path)) {
    const statements = (rest + text).split(/(?<= \.\s*)\n(?=<http)/);
    rest = statements.pop() ?? '';
    if (rest.length > MAX_LINE_LENGTH)
      throw new InputError(`${path}: a statement is longer than the limit of ${MAX_LINE_LENGTH} characters.`);
    yield statements.map(repair).join('');
  }
  yield repair(rest);
}

async function readStatements(paths: string[], { articles, knowledge }: Reading): Promise<void> {
  const found = new Map<number, ArticleRecord & { entities: Mention[] }>();
  for (const path of paths) {
    await parseRdf(path, repaired(path), (quad) => {
      const [, part, number] = ARTICLE_PART.exec(quad.subject.value) ?? [];
      if (part === undefined) return wikidataId(quad.subject.value) ? knowledge.addQuad(quad) : undefined;
      const article = found.get(Number(number)) ?? { id: `news_${number}`, title: '', entities: [] };
      found.set(Number(number), article);
      const id = wikidataId(quad.object.value);
      if (part === 'evt' && id) article.entities.push({ id, surfaceForms: [] });
      if (part !== 'evt' && quad.object.termType === 'Literal')
        article[part as 'title' | 'abstract'] = quad.object.value;
    });
  }
  for (const [, article] of [...found].sort(([left], [right]) => left - right))
    articles.describe({
      ...article,
      entities: article.entities.map(({ id }) => ({ id, surfaceForms: knowledge.namesOf(id) })),
    });
}

export function nemigFormat(folder: Folder): Format {
  const [articleFiles, log] = [folder.all(NEMIG_FILE), folder.one(MIND_LOG)];
  return {
    articleFiles,
    logFiles: log ? [log] : [],
    readArticles: (reading) => readStatements(articleFiles, reading),
    async readLogs(reading) {
      if (!log)
        throw new InputError(`${join(folder.path, 'behaviors.tsv')}: no such file. It holds the click log.`);
      reading.addLog(log, await readBehaviors(log, reading, { hasTimes: false }));
    },
  };
}
