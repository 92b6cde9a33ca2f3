// Every file of a data set is either used or named.
import type { FileAccount } from '@newsloom/core';
import { basename } from 'node:path';
import type { Folder } from './folder';
import type { Reading } from './reading';

/** They often lie beside a data set, and are no part of it. */
const COMPANIONS =
  /^(config.*\.json|package(-lock)?\.json|truth\.txt|predictions?\.txt|(?!entity).*\.vec(\.gz)?)$/i;
const MAX_NAMED = 10;

function namesOf(paths: string[]): string {
  const more = paths.length > MAX_NAMED ? `, and ${paths.length - MAX_NAMED} more` : '';
  return (
    paths
      .slice(0, MAX_NAMED)
      .map((path) => basename(path))
      .join(', ') + more
  );
}

/** For a message about a missing file. */
export function unreadIn(folder: Folder): string {
  const paths = folder.listed.filter(({ isAsked }) => !isAsked).map(({ path }) => path);
  return paths.length > 0 ? ` Not recognised: ${namesOf(paths)}.` : '';
}

/** The files that look like data, and that nothing has asked for. */
export function unreadData(folder: Folder): string[] {
  return folder.listed
    .filter(({ path, isAsked, isData }) => !isAsked && isData && !COMPANIONS.test(basename(path)))
    .map(({ path }) => path);
}

/** The account of every file that the folder has. Data that was not read gets a note too. */
export function accountOf(folder: Folder, reading: Reading): FileAccount[] {
  const { listed } = folder;
  const unread = unreadData(folder);
  if (unread.length > 0)
    reading.notes.push(`Files that were not read, since their names are not usual ones: ${namesOf(unread)}.`);
  const tables = new Map(reading.files.map((file) => [file.path, file]));
  return listed.map(({ path, isAsked }) => tables.get(path) ?? { path, content: isAsked ? 'data' : null });
}
