import { isAscii } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { explainFileError, InputError } from './errors';

export const MAX_LINE_LENGTH = 2 ** 24;
const CHUNK_BYTES = 2 ** 18;
/** Just under what V8 can hold in a string. */
const MAX_TEXT_LENGTH = 500_000_000;
/** Real data packs to a thirtieth at best. A file may unpack to this many bytes, or to this multiple of its size. */
const UNPACKING = { bytes: 2 ** 28, ratio: 200 };
/** Fewer letters beyond ASCII cannot tell these apart, and are taken for the most common, Windows-1252. */
const LATIN = { encodings: /^(ISO-8859-[129]|windows-125[02478])$/, minLetters: 100 };

export interface WriteOptions {
  /** Only its owner can read the file. */
  isPrivate?: boolean;
}

type Write = (
  content: string | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
) => Promise<void>;

/** Writes the whole file or leaves the old one untouched. `content` may be a function that writes it piece by piece. */
export async function writeAtomically(
  path: string,
  content: Parameters<Write>[0] | ((write: Write) => Promise<void>),
  { isPrivate = false }: WriteOptions = {},
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(temporary, 'w', isPrivate ? 0o600 : 0o666);
    try {
      const write: Write = (piece) => writeFile(file, piece);
      await (typeof content === 'function' ? content(write) : write(content));
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw explainFileError(path, error);
  }
}

/** The pieces, gzipped if the name ends in `.gz`. */
export function packedFor(path: string, pieces: Iterable<string | Uint8Array>): Parameters<Write>[0] {
  return /\.gz$/i.test(path) ? pipeline(Readable.from(pieces), createGzip(), () => undefined) : pieces;
}

export function checkUnpacking(path: string, packed: number, unpacked: number): void {
  if (unpacked > Math.max(UNPACKING.bytes, UNPACKING.ratio * packed))
    throw new InputError(`${path}: it unpacks to more than the limit of ${UNPACKING.ratio} times its size.`);
}

/** A file's bytes, unpacked if its name ends in `.gz`. */
export async function* readChunks(path: string): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // A failure in the pipeline surfaces when its last stream is read.
  const bytes: Readable = /\.gz$/i.test(path)
    ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined)
    : file;
  let unpacked = 0;
  try {
    for await (const chunk of bytes) {
      checkUnpacking(path, file.bytesRead, (unpacked += chunk.length));
      yield chunk;
    }
  } catch (error) {
    throw explainFileError(path, error);
  }
}

async function decoderFor(chunk: Buffer): Promise<TextDecoder> {
  // The chunk may end within a character.
  const isUtf8 =
    !new TextDecoder().decode(chunk, { stream: true }).includes('\uFFFD') || chunk.includes('\uFFFD');
  const name = isUtf8 ? 'utf-8' : ((await import('chardet')).detect(chunk) ?? 'utf-8');
  const isUnsure =
    LATIN.encodings.test(name) && chunk.filter((byte) => byte >= 0x80).length < LATIN.minLetters;
  return new TextDecoder(isUnsure ? 'windows-1252' : name, { fatal: true });
}

/** A file's text, piece by piece. The first piece that is not ASCII decides the encoding. */
export async function* readText(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let isBetweenCharacters = true;
  try {
    for await (const chunk of readChunks(path)) {
      // A streaming decoder gives two-byte strings, which slow every later step.
      if (isAscii(chunk) && (!decoder || (isBetweenCharacters && decoder.encoding === 'utf-8')))
        yield chunk.toString('latin1');
      else
        yield (decoder ??= await decoderFor(chunk)).decode(chunk, {
          stream: true,
        });
      isBetweenCharacters = chunk[chunk.length - 1] < 0x80;
    }
    yield decoder?.decode() ?? '';
  } catch (error) {
    throw explainFileError(path, error);
  }
}

export async function readWholeText(path: string): Promise<string> {
  let text = '';
  for await (const piece of readText(path)) {
    if (text.length + piece.length > MAX_TEXT_LENGTH)
      throw new InputError(
        `${path}: the file is longer than the limit of ${MAX_TEXT_LENGTH} characters. Save it as JSON Lines or Parquet.`,
      );
    text += piece;
  }
  return text;
}

/** Calls `onLine` for each line that is not blank. An InputError from it gains the file and line. Reading waits for `afterLines`. */
export async function readLines(
  path: string,
  onLine: (line: string, lineNumber: number) => void,
  afterLines?: () => Promise<void>,
): Promise<void> {
  let lineNumber = 0;
  let rest = '';
  const deliver = (line: string): void => {
    lineNumber++;
    try {
      if (/\S/.test(line)) onLine(line, lineNumber);
    } catch (error) {
      throw error instanceof InputError ? InputError.at(path, lineNumber, error.message) : error;
    }
  };
  for await (const text of readText(path)) {
    // A carriage return at the very end may be half of a CRLF.
    const lines = (rest + text).split(rest.endsWith('\r') || text.includes('\r') ? /\r\n|\n|\r(?!$)/ : '\n');
    rest = lines.pop() ?? '';
    lines.forEach(deliver);
    await afterLines?.();
    if (rest.length > MAX_LINE_LENGTH) {
      throw InputError.at(
        path,
        lineNumber + 1,
        `the line is longer than the limit of ${MAX_LINE_LENGTH} characters.`,
      );
    }
  }
  deliver(rest.replace(/\r$/, ''));
}

/** V8 keeps a slice of 13 characters or more as a view, which would hold its whole piece of the file in memory. */
export function detached(text: string): string {
  return text.length < 13 ? text : Buffer.from(text).toString();
}
