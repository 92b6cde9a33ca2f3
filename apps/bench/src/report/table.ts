/** One table, which the terminal, the report and each file format show alike. */
export interface Table {
  /** Its files' name. */
  id: string;
  title: string;
  header: string[];
  rows: string[][];
  note?: string;
}

const NUMBER = /^([-+<]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?|n\/a|)$/;

export function fixed(value: number | undefined, digits: number = 3): string {
  return value === undefined || Number.isNaN(value)
    ? 'n/a'
    : value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

export function pText(pValue: number): string {
  return pValue < 0.001 ? '<0.001' : fixed(pValue);
}

export const count = (value: number): string => value.toLocaleString('en');

/** For each column, whether it is aligned to the right. */
export function numericColumns({ header, rows }: Pick<Table, 'header' | 'rows'>): boolean[] {
  return header.map((_, column) => rows.every((row) => NUMBER.test(row[column])));
}
