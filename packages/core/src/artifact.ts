import { createHash } from 'node:crypto';
import { open, type FileHandle } from 'node:fs/promises';
import { explainFileError, InputError } from './errors';
import { writeAtomically, type WriteOptions } from './files';
import { growableArray } from './growing';

/** What a stored file holds, and which layout of it. */
export interface ArtifactFormat {
  kind: string;
  version: number;
  /** By an earlier version: what turns its content into the next version's. */
  migrations?: Record<number, (content: never) => unknown>;
}

const MAGIC = 'NEWSLOOM';
const PREFIX_BYTES = MAGIC.length + 4;
const CHECKSUM_BYTES = 32;
const PIECE_BYTES = 2 ** 24;
const ARRAY_TYPES = { Float32Array, Float64Array, Int32Array, Uint8Array };

type ArrayType = keyof typeof ARRAY_TYPES;
interface Header extends ArtifactFormat {
  arrays: { type: ArrayType; length: number }[];
  /** JSON, in which { $array: n } stands for the nth array. */
  content: string;
}

function* pieces(view: ArrayBufferView): Generator<Uint8Array> {
  for (let start = 0; start < view.byteLength; start += PIECE_BYTES) {
    yield new Uint8Array(
      view.buffer,
      view.byteOffset + start,
      Math.min(PIECE_BYTES, view.byteLength - start),
    );
  }
}

/** Everything but the checksum: the magic word, the header's length, the header, then the arrays' bytes. */
function* encode(format: ArtifactFormat, value: unknown): Generator<Uint8Array> {
  const views: ArrayBufferView[] = [];
  const arrays: Header['arrays'] = [];
  const content = JSON.stringify(value, (_, item: unknown) => {
    if (!ArrayBuffer.isView(item)) return item;
    const { length, [Symbol.toStringTag]: type } = item as Float32Array;
    arrays.push({ type, length });
    return { $array: views.push(item) - 1 };
  });
  const header = Buffer.from(
    JSON.stringify({ kind: format.kind, version: format.version, arrays, content } satisfies Header),
  );
  const prefix = Buffer.alloc(PREFIX_BYTES, MAGIC);
  prefix.writeUInt32LE(header.length, MAGIC.length);
  yield* [prefix, header];
  for (const view of views) yield* pieces(view);
}

/** A SHA-256 of plain data and typed arrays. */
export function fingerprint(value: unknown): string {
  const hash = createHash('sha256');
  for (const piece of encode({ kind: 'fingerprint', version: 1 }, value)) hash.update(piece);
  return hash.digest('hex');
}

/** Stores plain data and typed arrays in one versioned, checksummed file. */
export async function saveArtifact(
  path: string,
  format: ArtifactFormat,
  value: unknown,
  options?: WriteOptions,
): Promise<void> {
  function* withChecksum(): Generator<Uint8Array> {
    const hash = createHash('sha256');
    for (const piece of encode(format, value)) {
      hash.update(piece);
      yield piece;
    }
    yield hash.digest();
  }
  await writeAtomically(path, withChecksum(), options);
}

/** In place. A reviver would take five times as long on a catalogue's titles. */
function withArrays(item: unknown, arrays: ArrayBufferView[]): unknown {
  if (typeof item !== 'object' || item === null) return item;
  const own = item as Record<string | number, unknown>;
  if (typeof own.$array === 'number') return arrays[own.$array];
  for (const key of Array.isArray(item) ? item.keys() : Object.keys(item))
    if (typeof own[key] === 'object') own[key] = withArrays(own[key], arrays);
  return item;
}

async function decode(file: FileHandle, path: string, format: ArtifactFormat): Promise<unknown> {
  const damaged = new InputError(`${path}: the file is damaged or cut short.`);
  const hash = createHash('sha256');
  let bytesLeft = (await file.stat()).size;
  const read = async <View extends InstanceType<(typeof ARRAY_TYPES)[ArrayType]>>(
    Type: { new (length: number): View; BYTES_PER_ELEMENT: number },
    length: number,
  ): Promise<View> => {
    bytesLeft -= length * Type.BYTES_PER_ELEMENT;
    if (!(bytesLeft >= 0 && length >= 0)) throw damaged;
    const view = growableArray(Type, length);
    for (const piece of pieces(view)) hash.update((await file.read(piece, 0, piece.length)).buffer);
    return view;
  };

  const prefix = Buffer.from(await read(Uint8Array, Math.min(PREFIX_BYTES, bytesLeft)));
  if (prefix.length < PREFIX_BYTES || prefix.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new InputError(`${path}: not a file saved by newsloom.`);
  }
  const headerText = Buffer.from(await read(Uint8Array, prefix.readUInt32LE(MAGIC.length))).toString();
  const arrays: ArrayBufferView[] = [];
  let header: Header;
  try {
    header = JSON.parse(headerText) as Header;
    for (const { type, length } of header.arrays)
      arrays.push(await read(ARRAY_TYPES[type] as typeof Uint8Array, length));
  } catch {
    throw damaged;
  }
  const expected = hash.copy().digest();
  if (!expected.equals(await read(Uint8Array, CHECKSUM_BYTES))) throw damaged;
  if (header.kind !== format.kind)
    throw new InputError(`${path}: expected ${format.kind}, found ${header.kind}.`);
  if (header.version !== format.version && !format.migrations?.[header.version]) {
    throw new InputError(
      `${path}: saved in ${format.kind} format ${header.version}, and this release reads format ${format.version}. Upgrade newsloom.`,
    );
  }
  let content = withArrays(JSON.parse(header.content), arrays);
  for (let version = header.version; version < format.version; version++)
    content = format.migrations?.[version](content as never);
  return content;
}

export async function loadArtifact<Value>(path: string, format: ArtifactFormat): Promise<Value> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    return (await decode(file, path, format)) as Value;
  } catch (error) {
    throw explainFileError(path, error);
  } finally {
    await file?.close();
  }
}

/** The SHA-256 that a saved file ends with. It names the content, and is not checked here. */
export async function checksumOf(path: string): Promise<string> {
  try {
    await using file = await open(path);
    const start = Math.max(0, (await file.stat()).size - CHECKSUM_BYTES);
    return (await file.read(Buffer.alloc(CHECKSUM_BYTES), 0, CHECKSUM_BYTES, start)).buffer.toString('hex');
  } catch (error) {
    throw explainFileError(path, error);
  }
}
