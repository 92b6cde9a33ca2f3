import { explainFileError, InputError } from '@newsloom/core';
import { createHmac, hash, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/** The secret behind the digests of erased readers. Without one, they would be as plain as a hash. */
export class ErasureKey {
  constructor(readonly secret: string = randomBytes(32).toString('hex')) {}

  /** The key at `path`, where `fresh` is put if there is none. `expected` is the `check` of the key that a store's digests are made with. */
  static inFile(path: string, expected: string | undefined, fresh: ErasureKey): ErasureKey {
    let key = fresh;
    try {
      if (existsSync(path)) key = new ErasureKey(readFileSync(path, 'utf8').trim());
      else if (expected === undefined) {
        const temporary = `${path}.${randomUUID()}.tmp`;
        writeFileSync(temporary, `${key.secret}\n`, { mode: 0o600, flush: true });
        renameSync(temporary, path);
      }
    } catch (error) {
      throw explainFileError(path, error);
    }
    if (expected === undefined || expected === key.check) return key;
    throw new InputError(
      `${path}: this file should hold the database's key for erased readers, and is missing or another. Without it they would come back. Restore it from your backup.`,
    );
  }

  get check(): string {
    return this.sign('check');
  }

  /** Of the id's SHA-256, which is all that format 1 kept of it. */
  digestOf(reader: string): string {
    return this.sign(hash('sha256', reader));
  }

  sign(text: string): string {
    return createHmac('sha256', this.secret).update(text).digest('hex');
  }
}
