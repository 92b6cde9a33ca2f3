import { explainFileError, InputError, isInputError, readChunks } from '@newsloom/core';
import { arrayBuffer } from 'node:stream/consumers';
import type { TableReader } from './table';

/** A row group is unpacked whole. */
const MAX_GROUP_GIGABYTES = 2;
const ROWS_PER_BATCH = 8192;

export const readParquet: TableReader = async (table) => {
  const { path, columns } = table;
  // Loaded on first use, so that other formats do not wait for them.
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } =
    await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  let row = 0;
  try {
    const file = /\.gz$/i.test(path) ? await arrayBuffer(readChunks(path)) : await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file);
    const header = parquetSchema(metadata).children.map(({ element }) => element.name);
    table.setHeader(header);
    table.check();
    // Where a column that decides much is missing, the others are read too, to be looked at.
    const readsAll = columns.roles.some(
      (role) => columns.usual[role].isTelling && !table.found.has(role) && columns.given[role] === undefined,
    );
    const names = header.filter(
      (name) => readsAll || columns.keeps(name) || table.found.values().some((own) => own === name),
    );
    table.setHeader(names);
    for (const group of metadata.row_groups) {
      const wanted = group.columns.flatMap(({ meta_data }) =>
        meta_data && names.includes(meta_data.path_in_schema[0]) ? meta_data : [],
      );
      if (
        wanted.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0) >
        MAX_GROUP_GIGABYTES * 2 ** 30
      )
        throw new InputError(
          `${path}: a row group unpacks to more than the limit of ${MAX_GROUP_GIGABYTES} GB. Save it with smaller groups.`,
        );
      const rows = { rowStart: row, rowEnd: row + Number(group.num_rows) };
      for (const record of await parquetReadObjects({
        file,
        metadata,
        compressors,
        columns: names,
        ...rows,
      })) {
        table.add(
          names.map((name) => record[name]),
          ++row,
        );
        if (row % ROWS_PER_BATCH === 0) await table.afterRows?.();
      }
    }
  } catch (error) {
    const explained = explainFileError(path, error);
    if (!isInputError(explained))
      throw new InputError(
        `${path}: could not be read as Parquet. It may be damaged or cut short. (${(error as Error).message})`,
      );
    throw explained.message.startsWith(path)
      ? explained
      : new InputError(`${path}: row ${row}: ${explained.message}`);
  }
};
