import {
  checkUnpacking,
  explainFileError,
  InputError,
  isInputError,
  quote,
  writeAtomically,
} from '@newsloom/core';
import type { Entry, Reader } from '@zip.js/zip.js';
import { createWriteStream } from 'node:fs';
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';

const LIMITS = { gigabytes: 32, files: 10_000 };

/** A Blob of a file cannot go beyond 4 GiB. */
async function readerOf(file: FileHandle): Promise<Reader<undefined>> {
  const { Reader } = await import('@zip.js/zip.js');
  const { size } = await file.stat();
  const readUint8Array = async (position: number, length: number): Promise<Uint8Array> => {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - position)));
    return bytes.subarray(0, (await file.read(bytes, 0, bytes.length, position)).bytesRead);
  };
  return Object.assign(new Reader(undefined), { size, readUint8Array });
}

async function withEntries(
  path: string,
  gigabytes: number,
  remedy: string,
  work?: (entries: Entry[]) => Promise<void>,
): Promise<void> {
  const { ZipReader } = await import('@zip.js/zip.js');
  try {
    await using file = await open(path);
    const reader = await readerOf(file);
    const entries = await new ZipReader(reader, { useWebWorkers: false, checkSignature: true }).getEntries();
    const bytes = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
    checkUnpacking(path, reader.size, bytes);
    if (bytes > gigabytes * 2 ** 30 || entries.length > LIMITS.files)
      throw new InputError(
        `${path}: it holds more than the limit of ${gigabytes} GB or ${LIMITS.files} files. ${remedy}`,
      );
    await work?.(entries);
  } catch (error) {
    const explained = explainFileError(path, error);
    if (isInputError(explained)) throw explained;
    throw new InputError(
      `${path}: could not be unzipped. It may be damaged or cut short. (${(error as Error).message})`,
    );
  }
}

/** Refuses a zip that says that it holds too much. */
export const checkUnzipping = (path: string, gigabytes: number, remedy: string): Promise<void> =>
  withEntries(path, gigabytes, remedy);

/** Unpacks the files for which `isWanted` holds into `folder`, and checks each against its checksum. */
export function unzip(path: string, folder: string, isWanted: (names: string[]) => boolean): Promise<void> {
  return withEntries(path, LIMITS.gigabytes, 'Unzip it first.', async (entries) => {
    for (const entry of entries) {
      const names = entry.filename.split(/[\\/]/).filter((name) => name !== '' && name !== '.');
      if (names.includes('..'))
        throw new InputError(`${path}: the name ${quote(entry.filename)} leads out of the zip.`);
      if (entry.directory || !isWanted(names)) continue;
      const target = join(folder, ...names);
      await mkdir(dirname(target), { recursive: true });
      // zip.js stops at the size that an entry declares.
      await entry.getData(Writable.toWeb(createWriteStream(target, { flags: 'wx' })) as WritableStream);
    }
  });
}

/** Writes a zip at `path` that holds the file `source` as `name`. */
export async function zipFile(path: string, source: string, name: string): Promise<void> {
  const { ZipWriter } = await import('@zip.js/zip.js');
  await using file = await open(source);
  await writeAtomically(path, async (write) => {
    const writer = new ZipWriter(new WritableStream({ write: (piece) => write([piece]) }), {
      useWebWorkers: false,
    });
    await writer.add(name, await readerOf(file));
    await writer.close();
  });
}
