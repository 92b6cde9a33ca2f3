import { InputError } from '@newsloom/core';
import { readDelimited } from './delimited';
import { readFeed } from './feed';
import { readJson, readJsonLines } from './json';
import { readParquet } from './parquet';
import { readSpreadsheet } from './spreadsheet';
import type { TableReader } from './table';

const READERS: Record<string, TableReader> = {
  ...{ csv: readDelimited, tsv: readDelimited, txt: readDelimited },
  ...{ jsonl: readJsonLines, ndjson: readJsonLines, json: readJson },
  ...{ parquet: readParquet, xlsx: readSpreadsheet },
  ...{ xml: readFeed, rss: readFeed, atom: readFeed },
  // RecBole's atomic files.
  ...{ inter: readDelimited, item: readDelimited },
};

/** For a regular expression. */
export const TABLE_ENDING = `\\.(${Object.keys(READERS).join('|')})(\\.gz)?$`;

/** The file's extension gives its format. */
export const readTable: TableReader = (table) => {
  const extension = new RegExp(TABLE_ENDING, 'i').exec(table.path)?.[1].toLowerCase();
  if (!extension)
    throw new InputError(
      `${table.path}: expected a name that ends in ${Object.keys(READERS).join(', ')}, with or without .gz.`,
    );
  return READERS[extension](table);
};
