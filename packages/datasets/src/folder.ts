import { explainFileError, InputError, isInputError } from '@newsloom/core';
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TABLE_ENDING } from './tables/read';
import { unzip } from './zip';

const ZIP = /\.zip$/i;
const DATA_FILE = new RegExp(`${TABLE_ENDING}|\\.(jsonld|nt|ttl|rdf|owl|kg|vec|xls|ods)(\\.gz)?$`, 'i');
/** What systems and spreadsheets leave beside a user's files. */
const CLUTTER = /^(\.|~\$|__MACOSX$|readme|licen[cs]e)/i;
/** In the order of time. */
const ROLES = [/train/i, /dev|val/i, /test/i];
const [MAX_WRAPPERS, MAX_DEPTH] = [4, 6];

export async function isFolderOrZip(path: string): Promise<boolean> {
  const stats = await stat(path).catch((error: unknown) => Promise.reject(explainFileError(path, error)));
  return stats.isDirectory() || ZIP.test(path);
}

/** Each zip that is unpacked, by its temporary folder. */
type Unpacked = Map<string, string>;

/** What the folders of one data set share. */
interface Visit {
  unpacked: Unpacked;
  /** Every file and folder that was listed, and whether it has been asked for. */
  isAsked: Map<string, boolean>;
}

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });
const stemOf = (name: string): string => name.replace(DATA_FILE, '');

/** A folder or a zip of data files. One that only wraps another stands for that one. */
export class Folder {
  private constructor(
    readonly path: string,
    private readonly files: string[],
    private readonly children: string[],
    private readonly visit: Visit,
  ) {}

  /** Zips are unpacked to temporary folders while `work` runs. Messages name the zip, not the folder. */
  static async open<Result>(
    path: string,
    work: (folder: Folder, named: (text: string) => string) => Promise<Result>,
  ): Promise<Result> {
    const unpacked: Unpacked = new Map();
    const named = (text: string): string =>
      [...unpacked].reduceRight((shown, [folder, zip]) => shown.replaceAll(folder, () => zip), text);
    try {
      return await work(await Folder.at(path, { unpacked, isAsked: new Map() }), named);
    } catch (error) {
      throw isInputError(error) ? new InputError(named(error.message)) : error;
    } finally {
      for (const folder of unpacked.keys()) await rm(folder, { recursive: true, force: true });
    }
  }

  private static async at(given: string, visit: Visit, depth: number = 0): Promise<Folder> {
    const explain = (error: unknown): never => {
      throw explainFileError(given, error);
    };
    let path = given;
    visit.isAsked.delete(given);
    if (!(await stat(given).catch(explain)).isDirectory()) {
      if (!ZIP.test(given))
        throw new InputError(`${given}: expected a folder or a zip that holds the articles and the log.`);
      visit.unpacked.set((path = await mkdtemp(join(tmpdir(), 'newsloom-'))), given);
      await unzip(
        given,
        path,
        (names) =>
          !names.some((name) => CLUTTER.test(name)) &&
          [DATA_FILE, ZIP].some((kind) => kind.test(names.join())),
      );
    }
    const names = (await readdir(path).catch(explain)).filter((name) => !CLUTTER.test(name));
    names.sort(
      (left, right) => NATURAL_ORDER.compare(stemOf(left), stemOf(right)) || (left < right ? -1 : 1),
    );
    const [files, children]: string[][] = [[], []];
    for (const name of names) {
      const isFolder = (await stat(join(path, name)).catch(() => undefined))?.isDirectory();
      visit.isAsked.getOrInsert(join(path, name), false);
      if (isFolder || (ZIP.test(name) && !names.includes(name.replace(ZIP, '')))) children.push(name);
      else if (DATA_FILE.test(name)) files.push(name);
    }
    const isWrapper = files.length === 0 && children.length === 1 && depth < MAX_WRAPPERS;
    return isWrapper
      ? Folder.at(join(path, children[0]), visit, depth + 1)
      : new Folder(path, files, children, visit);
  }

  all(pattern: RegExp): string[] {
    const paths = this.files.filter((name) => pattern.test(name)).map((name) => join(this.path, name));
    for (const path of paths) this.visit.isAsked.set(path, true);
    return paths;
  }

  /** The tables in the folders whose names match, however deep. */
  async tablesIn(pattern: RegExp, depth: number = 0): Promise<string[]> {
    const names = this.children.filter((name) => pattern.test(name.replace(ZIP, '')) && depth < MAX_DEPTH);
    const lists = await Array.fromAsync(names, async (name) => {
      const child = await Folder.at(join(this.path, name), this.visit);
      return [
        ...child.all(new RegExp(`^[^_].*${TABLE_ENDING}`, 'i')),
        ...(await child.tablesIn(/^[^_]/, depth + 1)),
      ];
    });
    return lists.flat();
  }

  /** Every file of the data set that was come across, and every folder that was not opened. */
  get listed(): { path: string; isAsked: boolean; isData: boolean }[] {
    return [...this.visit.isAsked].map(([path, isAsked]) => ({
      path,
      isAsked,
      isData: DATA_FILE.test(path),
    }));
  }

  one(pattern: RegExp): string | undefined {
    this.single(this.files, pattern);
    return this.all(pattern)[0];
  }

  async child(pattern: RegExp): Promise<Folder | undefined> {
    const name = this.single(this.children, pattern);
    return name === undefined ? undefined : Folder.at(join(this.path, name), this.visit);
  }

  /** The folders and zips with train, dev, val or test in their names, in that order. */
  async parts(): Promise<Folder[]> {
    const names = new Set(ROLES.flatMap((role) => this.single(this.children, role) ?? []));
    const parts: Folder[] = [];
    for (const name of names) parts.push(await Folder.at(join(this.path, name), this.visit));
    return parts;
  }

  private single(names: string[], pattern: RegExp): string | undefined {
    const [first, second] = names.filter((name) => pattern.test(name));
    if (second)
      throw new InputError(`${this.path}: found both ${first} and ${second}. Keep one of them there.`);
    return first;
  }
}
