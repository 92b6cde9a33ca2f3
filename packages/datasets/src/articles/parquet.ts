import { explainFileError, InputError, isInputError } from '@newsloom/core';
import { chooseColumns, type ColumnNames } from './columns';
import { TitlesBuilder, type Titles } from './titles';

export async function readParquet(path: string, names: ColumnNames): Promise<Titles> {
  // These are ES modules only, which CommonJS on Node 20 cannot require.
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } =
    await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  try {
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file);
    const { id, title } = chooseColumns(
      path,
      parquetSchema(metadata).children.map(({ element }) => element.name),
      names,
    );
    const titles = new TitlesBuilder();
    for (const row of await parquetReadObjects({
      file,
      metadata,
      compressors,
      columns: id ? [id, title] : [title],
    }))
      titles.add(id && row[id], row[title]);
    return titles;
  } catch (error) {
    const explained = explainFileError(path, error);
    if (isInputError(explained) && explained.message.startsWith(path)) throw explained;
    throw new InputError(`${path}: could not be read as Parquet: ${(error as Error).message}`);
  }
}
