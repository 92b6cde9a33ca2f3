import { explainFileError, InputError } from '@newsloom/core';
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The secret behind the digests of erased readers. It is kept apart from them, or they would be as plain as a hash. */
export class ErasureKey {
  private readonly secret: string;

  /** Reads the key at `path`, or makes one. `expected` is the `check` of the key that a store's digests were made with. */
  constructor(
    private readonly path: string | undefined,
    expected: string | undefined,
  ) {
    try {
      this.secret =
        path && existsSync(path) ? readFileSync(path, 'utf8').trim() : randomBytes(32).toString('hex');
    } catch (error) {
      throw explainFileError(String(path), error);
    }
    if (expected !== undefined && expected !== this.check)
      throw new InputError(
        `${path}: the database has erased readers, and this file with their key is missing or another. Without it they would come back. Restore it from where the database came.`,
      );
  }

  get check(): string {
    return this.sign('check');
  }

  /** Of an id's SHA-256, which is all that format 1 kept of it. */
  sign(hash: string): string {
    return createHmac('sha256', this.secret).update(hash).digest('hex');
  }

  /** Call it before storing a digest. */
  save(): void {
    if (!this.path || existsSync(this.path)) return;
    writeFileSync(`${this.path}.tmp`, `${this.secret}\n`, { mode: 0o600, flush: true });
    renameSync(`${this.path}.tmp`, this.path);
  }
}
