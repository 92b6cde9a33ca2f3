import { explainFileError, InputError } from '@newsloom/core';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

const FILE_NAMES = {
  log: /^behaviou?rs\.tsv(\.gz)?$/i,
  news: /^news\.tsv(\.gz)?$/i,
  graph: /^graph\.tsv(\.gz)?$/i,
  vectors: /^entity_embedding\.vec(\.gz)?$/i,
};
/** In the order of time. */
const ROLES = { train: /train/i, validation: /dev|val/i, test: /test/i };

type Kind = keyof typeof FILE_NAMES;
type Folder = Partial<Record<Kind, string>>;

export interface Layout {
  logs: string[];
  news: string[];
  graphs: string[];
  vectors: string[];
}

function atMostOne(folder: string, names: string[], pattern: RegExp): string | undefined {
  const matches = names.filter((name) => pattern.test(name));
  if (matches.length > 1)
    throw new InputError(`${folder}: found both ${matches[0]} and ${matches[1]}. Keep one of them there.`);
  return matches[0] && join(folder, matches[0]);
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).sort();
  } catch (error) {
    throw explainFileError(folder, error);
  }
}

function filesAmong(folder: string, names: string[]): Folder {
  return Object.fromEntries(
    Object.entries(FILE_NAMES).map(([kind, pattern]) => [kind, atMostOne(folder, names, pattern)]),
  );
}

async function findParts(root: string, names: string[]): Promise<Folder[]> {
  const folders: string[] = [];
  for (const name of names)
    if ((await stat(join(root, name)).catch(() => undefined))?.isDirectory()) folders.push(name);
  const parts: Folder[] = [];
  for (const folder of new Set(Object.values(ROLES).map((role) => atMostOne(root, folders, role)))) {
    if (!folder) continue;
    const part = filesAmong(folder, await namesIn(folder));
    if (!part.log)
      throw new InputError(`${join(folder, 'behaviors.tsv')}: no such file. Each part needs its log.`);
    parts.push(part);
  }
  return parts;
}

async function findFolders(root: string): Promise<Folder[]> {
  const names = await namesIn(root);
  const top = filesAmong(root, names);
  return top.log ? [top] : [top, ...(await findParts(root, names))];
}

export async function findNewsFiles(root: string): Promise<string[]> {
  return (await findFolders(root)).flatMap(({ news }) => news ?? []);
}

/** One folder of files, or a folder for each part with train, dev, validation or test in its name. */
export async function findLayout(root: string): Promise<Layout> {
  const folders = await findFolders(root);
  const all = (kind: Kind): string[] => folders.flatMap((folder) => folder[kind] ?? []);
  const layout = { logs: all('log'), news: all('news'), graphs: all('graph'), vectors: all('vectors') };
  if (layout.logs.length === 0) {
    throw new InputError(
      `${join(root, 'behaviors.tsv')}: no such file. Expected MIND's layout: behaviors.tsv and news.tsv, in this folder or in unzipped train and dev folders below it.`,
    );
  }
  const lacking = folders[0].news ? undefined : folders.find((folder) => folder.log && !folder.news)?.log;
  if (lacking)
    throw new InputError(
      `${join(lacking, '..', 'news.tsv')}: no such file. It describes the articles that the log names.`,
    );
  return layout;
}
