import { explainFileError, InputError, readLines } from '@newsloom/core';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ArticlesBuilder } from '../articles-builder';
import { findNewsFiles } from '../mind/layout';
import { readNews } from '../mind/news';
import type { ColumnNames } from './columns';
import { readDelimited } from './delimited';
import { readJson, readJsonLines } from './json';
import { readParquet } from './parquet';
import { TitlesBuilder, type Titles } from './titles';

async function readMindNews(paths: string[]): Promise<Titles> {
  const articles = new ArticlesBuilder();
  for (const path of paths) await readNews(path, articles);
  return articles.build();
}

async function readTable(path: string, names: ColumnNames): Promise<Titles> {
  return (await readDelimited(path, names)) ?? readMindNews([path]);
}

async function readPlainText(path: string): Promise<Titles> {
  const titles = new TitlesBuilder();
  await readLines(path, (line) => titles.add(undefined, line));
  return titles;
}

const READERS: Record<string, (path: string, names: ColumnNames) => Promise<Titles>> = {
  csv: readTable,
  tsv: readTable,
  jsonl: readJsonLines,
  ndjson: readJsonLines,
  json: readJson,
  parquet: readParquet,
  txt: readPlainText,
};

function readerFor(path: string): (typeof READERS)[string] | undefined {
  return Object.entries(READERS).find(([extension]) =>
    new RegExp(`\\.${extension}(\\.gz)?$`, 'i').test(path),
  )?.[1];
}

async function readFolder(folder: string, names: ColumnNames): Promise<Titles> {
  const files = (await readdir(folder)).filter((name) => /^articles\./i.test(name) && readerFor(name));
  if (files.length === 1) return readTitles(join(folder, files[0]), names);
  const news = files.length === 0 ? await findNewsFiles(folder) : [];
  if (news.length === 0)
    throw new InputError(
      `${folder}: expected news.tsv, or one file named articles, such as articles.csv. Name the file itself.`,
    );
  return readMindNews(news);
}

/** The ids and titles of a data set's folder, or of one article file, whose extension gives its format. */
export async function readTitles(path: string, names: ColumnNames = {}): Promise<Titles> {
  const stats = await stat(path).catch((error: unknown) => Promise.reject(explainFileError(path, error)));
  const read = stats.isDirectory() ? readFolder : readerFor(path);
  if (!read)
    throw new InputError(
      `${path}: expected a name that ends in ${Object.keys(READERS).join(', ')}, with or without .gz.`,
    );
  const { ids, titles } = await read(path, names);
  if (!titles.some(Boolean)) throw new InputError(`${path}: found no titles.`);
  return { ids, titles };
}
