import { InputError, quote } from '@newsloom/core';

export interface Column {
  /** The usual names, the likeliest first. Case, spaces, underscores and hyphens do not count. */
  names?: readonly string[];
  /** Further names, as `fold` gives them. */
  pattern?: RegExp;
  required?: boolean;
  /** Without it, the other columns are searched for one that could be it under another name. */
  isTelling?: boolean;
  /** A cell holds several values. */
  isList?: boolean;
}

/** RecBole writes a column's type after its name. */
const TYPE = /:(token|float)(_seq)?\s*$/;

export function fold(name: string): string {
  return name
    .toLowerCase()
    .replace(TYPE, '')
    .replace(/[\s_.:-]/g, '');
}

/** The columns that a table should have, by role, and the names that the user gave them. An empty name ignores a column. */
export class Columns<Role extends string> {
  readonly roles: Role[];

  /** `hint` says how to name a role's column. */
  constructor(
    readonly usual: Record<Role, Column>,
    readonly given: Partial<Record<Role, string>> = {},
    readonly hint: (role: Role) => string = () => 'Rename the column.',
    /** Whether a column without a role is read too. */
    readonly keeps: (name: string) => boolean = () => false,
  ) {
    this.roles = Object.keys(usual) as Role[];
  }

  /** Each role's place in the header, or -1. */
  placesIn(header: readonly string[]): number[] {
    const folded = header.map(fold);
    const taken = this.roles.flatMap((role) => this.given[role] ?? []).map(fold);
    const free = folded.map((name) => (taken.includes(name) ? '' : name));
    return this.roles.map((role) => {
      const [givenName, { names = [], pattern }] = [this.given[role], this.usual[role]];
      if (givenName !== undefined) return givenName === '' ? -1 : folded.indexOf(fold(givenName));
      const usual = names.map(fold).find((name) => free.includes(name));
      return free.findIndex((name) => (usual ? name === usual : name !== '' && pattern?.test(name)));
    });
  }

  /** How many of the header's names have a role. */
  countIn(header: readonly string[]): number {
    return new Set([-1, ...this.placesIn(header)]).size - 1;
  }

  /** The roles that a header must have, and lacks. */
  missingFrom(header: readonly string[]): Role[] {
    const places = this.placesIn(header);
    return this.roles.filter(
      (role, index) => places[index] < 0 && (this.usual[role].required || this.given[role]),
    );
  }

  lackOf(role: Role, path: string, header: readonly string[]): InputError {
    const name = this.given[role] ?? this.usual[role].names?.[0] ?? role;
    const hint = this.given[role] === undefined ? ` ${this.hint(role)}` : '';
    return new InputError(
      `${path}: expected a column named ${quote(name)}, found ${header.slice(0, 20).map(quote).join(', ')}.${hint}`,
    );
  }

  check(path: string, header: readonly string[]): void {
    const [missing] = this.missingFrom(header);
    if (missing !== undefined) throw this.lackOf(missing, path, header);
    const twice = this.placesIn(header).find(
      (place) =>
        place >= 0 && header.some((name, other) => other > place && fold(name) === fold(header[place])),
    );
    if (twice !== undefined)
      throw new InputError(`${path}: two columns are named ${quote(header[twice])}. Rename one.`);
  }
}
