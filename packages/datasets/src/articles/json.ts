import { InputError, isInputError, readLines, readWholeText } from '@newsloom/core';
import { chooseColumns, findColumn, type ColumnNames } from './columns';
import { TitlesBuilder, type Titles } from './titles';

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`expected JSON. ${(error as Error).message}.`);
  }
}

/** Exports leave out empty fields, so each record is searched for its columns. */
class Records {
  private readonly titles: TitlesBuilder = new TitlesBuilder();
  private readonly keys: Set<string> = new Set();
  private hasIds: boolean = false;

  constructor(private readonly names: ColumnNames) {}

  add(given: unknown): void {
    const record = (typeof given === 'string' ? { title: given } : given) as Record<string, unknown>;
    if (typeof record !== 'object' || record === null || Array.isArray(record))
      throw new InputError('expected an object with a title.');
    const keys = Object.keys(record);
    for (const key of keys) this.keys.add(key);
    const [id, title] = [
      findColumn(keys, 'idColumn', this.names),
      findColumn(keys, 'titleColumn', this.names),
    ];
    if (id === undefined && this.hasIds) throw new InputError('expected an id, as the articles above have.');
    this.hasIds = id !== undefined;
    this.titles.add(id && record[id], title && record[title]);
  }

  build(path: string): Titles {
    if (this.titles.ids.length > 0) chooseColumns(path, [...this.keys], this.names);
    return this.titles;
  }
}

export async function readJsonLines(path: string, names: ColumnNames): Promise<Titles> {
  const records = new Records(names);
  await readLines(path, (line) => records.add(parse(line)));
  return records.build(path);
}

/** A list of articles. JSON Lines is often saved under this name too. */
export async function readJson(path: string, names: ColumnNames): Promise<Titles> {
  const text = await readWholeText(path);
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return readJsonLines(path, names);
  const records = new Records(names);
  let place = '';
  try {
    const list = parse(text);
    if (!Array.isArray(list)) throw new InputError('expected a list of articles at the top.');
    list.forEach((record, index) => {
      place = `article ${index + 1}: `;
      records.add(record);
    });
  } catch (error) {
    throw isInputError(error) ? new InputError(`${path}: ${place}${error.message}`) : error;
  }
  return records.build(path);
}
