import type { FileAccount } from '@newsloom/core';
import type { Columns } from './columns';

export type Row<Role extends string> = Record<Role, unknown>;

/** Feeds a table from a file of one format. */
export type TableReader = <Role extends string>(table: Table<Role>) => Promise<void>;

/** One file's rows on their way to `onRow`, with an account of its columns and of what is left out. */
export class Table<Role extends string> {
  /** The name of each role's column. */
  readonly found: Map<Role, string> = new Map();
  /** Of every column. Records may differ in their keys. */
  readonly names: Set<string> = new Set();
  /** The columns without a role that were kept all the same. */
  readonly fields: Set<string> = new Set();
  /** The file has no header, so its columns were told by their content. */
  isHeadless: boolean = false;
  private readonly skipped: Record<string, number> = {};
  private rows: number = 0;
  private header: readonly string[] = [];
  private places: number[] = [];
  /** The roles whose lists have spaces between their items. */
  private spaced: Role[] = [];
  private cells: readonly unknown[] = [];

  /** `onRow` gets each row with its line, or else its number. A reader that can waits for `afterRows` now and then. */
  constructor(
    readonly path: string,
    readonly columns: Columns<Role>,
    private readonly onRow: (row: Row<Role>, line: number, table: Table<Role>) => void,
    readonly afterRows?: () => Promise<void>,
  ) {}

  /** The names of the cells that follow. */
  setHeader(header: readonly string[]): void {
    const { roles, usual } = this.columns;
    [this.header, this.places] = [header, this.columns.placesIn(header)];
    for (const name of header) this.names.add(name);
    this.places.forEach((place, index) => place >= 0 && this.found.set(roles[index], header[place]));
    this.spaced = roles.filter(
      (role, index) => usual[role].isList && header[this.places[index]]?.endsWith('_seq'),
    );
  }

  /** Throws if a column is missing, or named twice. */
  check(): void {
    this.columns.check(this.path, this.header.length >= this.names.size ? this.header : [...this.names]);
  }

  /** A role that the table lacks is undefined. */
  add(cells: readonly unknown[], line: number): void {
    const {
      places,
      columns: { roles },
    } = this;
    const row = {} as Row<Role>;
    for (let index = 0; index < places.length; index++)
      row[roles[index]] = places[index] < 0 ? undefined : cells[places[index]];
    for (const role of this.spaced)
      row[role] = String(row[role] ?? '')
        .split(' ')
        .filter(Boolean);
    this.cells = cells;
    this.rows++;
    this.onRow(row, line, this);
  }

  /** Counts a row that is left out. `wasAdded` from within `onRow`. */
  skip(what: string, wasAdded: boolean = true): void {
    this.skipped[what] = (this.skipped[what] ?? 0) + 1;
    this.rows += Number(!wasAdded);
  }

  /** The latest row's cells that have no role, with their columns' names. */
  unusedCells(): [string, unknown][] {
    return this.header.flatMap((name, place) =>
      this.places.includes(place) ? [] : [[name, this.cells[place]] as [string, unknown]],
    );
  }

  account(content: string): FileAccount {
    const used = [...this.found.values(), ...this.fields];
    return {
      path: this.path,
      content,
      rows: this.rows,
      columns: Object.fromEntries([...this.found].map(([role, name]) => [role, name.trim()])),
      unusedColumns: [...this.names]
        .filter((name) => !used.includes(name))
        .map((name) => name.trim())
        .filter(Boolean),
      fields: [...this.fields],
      skipped: this.skipped,
    };
  }
}
