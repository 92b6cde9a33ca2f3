import { InputError, quote } from '@newsloom/core';

export interface Column {
  /** The usual names, the likeliest first. Case, spaces, underscores and hyphens do not count. */
  names: readonly string[];
  required?: boolean;
}

export function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, '');
}

/** The columns that a table should have, by role, and the names that the user gave them. An empty name ignores a column. */
export class Columns<Role extends string> {
  readonly roles: Role[];

  /** `hint` says how to name a role's column. */
  constructor(
    private readonly usual: Record<Role, Column>,
    private readonly given: Partial<Record<Role, string>>,
    private readonly hint: (role: Role) => string,
  ) {
    this.roles = Object.keys(usual) as Role[];
  }

  /** Each role's place in the header, or -1. */
  placesIn(header: readonly string[]): number[] {
    const folded = header.map(fold);
    const taken = this.roles.flatMap((role) => this.given[role] ?? []).map(fold);
    return this.roles.map((role) => {
      const givenName = this.given[role];
      if (givenName === '') return -1;
      const names =
        givenName === undefined
          ? this.usual[role].names.map(fold).filter((name) => !taken.includes(name))
          : [fold(givenName)];
      return folded.indexOf(names.find((name) => folded.includes(name)) as string);
    });
  }

  /** The roles that a header must have, and lacks. */
  missingFrom(header: readonly string[]): Role[] {
    const places = this.placesIn(header);
    return this.roles.filter(
      (role, index) => places[index] < 0 && (this.usual[role].required || this.given[role]),
    );
  }

  /** Gives the roles that the header has. */
  check(path: string, header: readonly string[]): Set<Role> {
    const [missing] = this.missingFrom(header);
    if (missing !== undefined) {
      const name = this.given[missing] ?? this.usual[missing].names[0];
      const hint = this.given[missing] === undefined ? ` ${this.hint(missing)}` : '';
      throw new InputError(
        `${path}: expected a column named ${quote(name)}, found ${header.slice(0, 20).map(quote).join(', ')}.${hint}`,
      );
    }
    const places = this.placesIn(header);
    const twice = places.find(
      (place) =>
        place >= 0 && header.some((name, other) => other > place && fold(name) === fold(header[place])),
    );
    if (twice !== undefined)
      throw new InputError(`${path}: two columns are named ${quote(header[twice])}. Rename one.`);
    return new Set(this.roles.filter((_, index) => places[index] >= 0));
  }

  /** A role that the table lacks is undefined. */
  pick(values: readonly unknown[], places: number[]): Row<Role> {
    const row = {} as Row<Role>;
    for (let index = 0; index < places.length; index++)
      row[this.roles[index]] = places[index] < 0 ? undefined : values[places[index]];
    return row;
  }
}

export type Row<Role extends string> = Record<Role, unknown>;

/** Calls `onRow` for each row, with its line or else its number, and gives the roles that the table has. */
export type TableReader = <Role extends string>(
  path: string,
  columns: Columns<Role>,
  onRow: (row: Row<Role>, line: number) => void,
) => Promise<Set<Role>>;
