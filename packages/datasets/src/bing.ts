// DKN's Bing News: rows of reader, title, label and id:name entities, with no times and no impressions.
import { IdIndex, InputError, quote, Random, type Impressions, type Mention } from '@newsloom/core';
import { join } from 'node:path';
import type { Folder } from './folder';
import { ImpressionsBuilder } from './impressions-builder';
import { readRecords, type RecordFormat } from './mind/records';
import type { Format, Reading } from './reading';

export const BING_TRAIN = /^raw_train\.(txt|tsv|csv)(\.gz)?$/i;
const BING_TEST = /^raw_test\.(txt|tsv|csv)(\.gz)?$/i;
const ROWS: RecordFormat = {
  columns: {
    reader: /^(user|reader)(id)?$/,
    title: /^(news)?title$/,
    label: /^(label|click(ed)?)$/,
    entities: /^entit(y|ies)(info)?$/,
  },
  required: 3,
};
const VALIDATION_SHARE = 0.2;

/** Some of one reader's rows. */
interface Group {
  reader: number;
  rows: { article: number; label: number }[];
}

function mentionsOf(field: string): Mention[] {
  return field
    .split(/;(?=\s*\d+:)/)
    .filter(Boolean)
    .map((item) => {
      const [, id, name] = /^\s*([^:\s]+):(.*)$/.exec(item) ?? [];
      if (id === undefined)
        throw new InputError(`expected entities like 331:Bruce Springsteen, found ${quote(item)}.`);
      return { id, surfaceForms: [name.replace(/;$/, '')] };
    });
}

/** A group for each reader. An article is a distinct title. */
async function readGroups(path: string, titles: IdIndex, { articles, readers }: Reading): Promise<Group[]> {
  const groups = new Map<number, Group>();
  await readRecords(path, ROWS, ([id, title, label, entities]) => {
    if (label !== '0' && label !== '1')
      throw new InputError(`expected the label 0 or 1, found ${quote(label)}.`);
    const article = articles.describe(
      { id: `N${titles.add(title) + 1}`, title, entities: mentionsOf(entities) },
      true,
    );
    const reader = readers.add(id);
    const group = groups.get(reader) ?? { reader, rows: [] };
    group.rows.push({ article, label: Number(label) });
    groups.set(reader, group);
  });
  return [...groups.values()];
}

/** A group for each click, with an even share of the reader's other rows. A whole reader would be left with no history. */
function aroundClicks({ reader, rows }: Group, random: Random): Group[] {
  const groups = rows.filter(({ label }) => label === 1).map((click) => ({ reader, rows: [click] }));
  if (groups.length === 0) return [{ reader, rows }];
  random
    .shuffle(rows.filter(({ label }) => label === 0))
    .forEach((row, at) => groups[at % groups.length].rows.push(row));
  for (const group of groups) random.shuffle(group.rows);
  return groups;
}

function toLogs(parts: Group[][]): Impressions[] {
  const clicks: number[][] = [];
  for (const { reader, rows } of parts[0])
    for (const { article, label } of rows) if (label === 1) (clicks[reader] ??= []).push(article);
  return parts.map((groups) => {
    const log = new ImpressionsBuilder();
    for (const { reader, rows } of groups) {
      const own = new Set(rows.map(({ article }) => article));
      for (const article of clicks[reader]?.slice(-1000) ?? [])
        if (!own.has(article)) log.histories.push(article);
      for (const { article, label } of rows) log.addCandidate(article, label);
      log.endImpression(String(log.count + 1), reader);
    }
    return log.build(new Float64Array(groups.length).fill(NaN));
  });
}

export function bingFormat(folder: Folder): Format {
  const files = [folder.one(BING_TRAIN), folder.one(BING_TEST)].filter((path) => path !== undefined);
  if (files.length < 2)
    throw new InputError(`${join(folder.path, 'raw_test.txt')}: no such file. It holds the test rows.`);
  const [titles, groups] = [new IdIndex(), [] as Group[][]];
  return {
    articleFiles: files,
    logFiles: files,
    async readArticles(reading) {
      for (const path of files) groups.push(await readGroups(path, titles, reading));
    },
    // A history is made of training clicks, so validation is cut off here and not by the split.
    async readLogs(reading) {
      const random = new Random(1);
      const all = groups[0].flatMap((group) => aroundClicks(group, random));
      const held = new Set(random.shuffle([...all]).slice(0, Math.floor(VALIDATION_SHARE * all.length)));
      reading.parts.push(
        ...toLogs([
          all.filter((group) => !held.has(group)),
          all.filter((group) => held.has(group)),
          groups[1],
        ]),
      );
      reading.candidates = 'grouped';
      reading.notes.push(
        "The log has no impressions. Rows are grouped by reader, a history is the reader's training clicks less the candidates, and pooled AUC leads.",
      );
    },
  };
}
