import Papa from 'papaparse';

const QUOTED = /^"([^"]*(?:""[^"]*)*)"$/;

/** In MIND's TSV a quote mark is text. A field loses its quotes only where they can be nothing but a table tool's. */
export function tabFields(line: string): string[] {
  const fields = line.split('\t');
  const quotesAll = line[0] === '"';
  for (let column = 0; column < fields.length; column++) {
    const field = fields[column].trim();
    const inner =
      field[0] === '"' && (quotesAll || field.includes('""')) ? QUOTED.exec(field)?.[1] : undefined;
    fields[column] = inner?.replaceAll('""', '"') ?? field;
  }
  return fields;
}

export function fieldsOf(line: string): string[] {
  if (line.includes('\t')) return tabFields(line);
  // The first field is an id, so the first separator is the real one.
  return Papa.parse<string[]>(line, { delimiter: /[,;|]/.exec(line)?.[0] ?? ',' }).data[0].map((field) =>
    field.trim(),
  );
}

/** How far down a header may stand, below a title. */
export const HEADER_LINES = 10;
