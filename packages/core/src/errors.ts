import { closest } from 'fastest-levenshtein';

/** A mistake in the call or its input, which the caller can put right. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  static at(file: string, line: number, message: string): InputError {
    return new InputError(`${file}:${line}: ${message}`);
  }
}

/** Also true across two installed copies of this package, where `instanceof` is not. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

/** Quotes a value for a message, shortened, with control characters escaped. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function unknownName(what: string, name: string, valid: readonly string[]): InputError {
  const nearest = closest(name.toLowerCase(), valid);
  return new InputError(
    `Unknown ${what} ${quote(name)}. Did you mean "${nearest}"? Choose from: ${valid.join(', ')}.`,
  );
}

export function checkChoice<Name extends string>(what: string, name: string, valid: readonly Name[]): Name {
  if (!valid.includes(name as Name)) throw unknownName(what, String(name), valid);
  return name as Name;
}

/** For a positional argument. An options object goes through `parseOptions`. */
export function checkInteger(
  what: string,
  value: number,
  min: number = 1,
  max: number = 2 ** 31 - 1,
): number {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new InputError(`${what} must be a whole number from ${min} to ${max}, not ${value}.`);
  }
  return value;
}

export function checkNumber(what: string, value: number, min: number = 0, max: number = Infinity): number {
  if (!Number.isFinite(value) || value < min || value > max) {
    const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InputError(`${what} must be a number ${range}, not ${value}.`);
  }
  return value;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'expected a folder, found a file',
  EEXIST: 'expected a folder, found a file',
  EISDIR: 'expected a file, found a folder',
  EACCES: 'permission denied',
  EROFS: 'the folder is read-only',
  Z_BUF_ERROR: 'the gzip file is cut short',
  Z_DATA_ERROR: 'the gzip file is damaged',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'the text is damaged, or mixes encodings; save the file as UTF-8',
  ERR_ENCODING_NOT_SUPPORTED: 'the encoding is not known; save the file as UTF-8',
};

/** Turns the system errors that a user can put right into an InputError that names the file. */
export function explainFileError(path: string, error: unknown): unknown {
  const problem = FILE_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''];
  return problem ? new InputError(`${path}: ${problem}.`) : error;
}
