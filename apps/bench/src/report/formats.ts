import TerminalTable from 'cli-table3';
import { markdownTable } from 'markdown-table';
import Papa from 'papaparse';
import { html, type Html } from '../html';
import { oneLine } from '../text';
import { numericColumns, type Table } from './table';

/** What a spreadsheet would run as a formula. */
const FORMULA = /^(?!-\d+(\.\d+)?$)[=+\-@\t\r]/;
const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  '*': '{*}',
  λ: '$\\lambda$',
  '₂': '$_2$',
};

export function csv(fields: string[], data: unknown[][]): string {
  return `${Papa.unparse({ fields, data }, { escapeFormulae: FORMULA, newline: '\n' })}\n`;
}

function markdown(table: Table): string {
  // A colon, an at sign or "www." would start a link.
  const escape = (text: string): string =>
    oneLine(text).replace(/[\\`*_[\]<>|&~$#!]|:(?=\S)|(?<=www)\.|@(?!\d+$)/gi, '\\$&');
  const cells = [table.header, ...table.rows].map((row) => row.map(escape));
  const body = markdownTable(cells, {
    align: numericColumns(table).map((isNumeric) => (isNumeric ? 'r' : 'l')),
  });
  return `${[`## ${escape(table.title)}`, body, escape(table.note ?? '')].join('\n\n').trimEnd()}\n`;
}

function latex(table: Table): string {
  const escape = (text: string): string =>
    oneLine(text).replace(/[\\~^<>|[*λ₂&%$#_{}]/g, (mark) => LATEX[mark] ?? `\\${mark}`);
  const line = (cells: string[]): string => `${cells.map(escape).join(' & ')} \\\\`;
  const columns = numericColumns(table).map((isNumeric) => (isNumeric ? 'r' : 'l'));
  return [
    '\\begin{table}',
    `\\caption{${escape([`${table.title}.`, table.note ?? ''].join(' ').trim())}}`,
    `\\begin{tabular}{${columns.join('')}}`,
    ...['\\hline', line(table.header), '\\hline', ...table.rows.map(line), '\\hline'],
    '\\end{tabular}',
    '\\end{table}\n',
  ].join('\n');
}

/** By file extension. */
export const FORMATS: Record<string, (table: Table) => string> = {
  md: markdown,
  csv: ({ header, rows }) => csv(header, rows),
  tex: latex,
};

export function terminalTable(table: Table): string {
  const drawn = new TerminalTable({
    head: table.header,
    colAligns: numericColumns(table).map((isNumeric) => (isNumeric ? 'right' : 'left')),
    style: { head: [], border: [], compact: true },
  });
  for (const row of table.rows) drawn.push(row.map(oneLine));
  return `${oneLine(table.title)}\n${drawn.toString()}`;
}

export function htmlTable(table: Pick<Table, 'header' | 'rows' | 'note'>): Html {
  const kinds = numericColumns(table).map((isNumeric, column) =>
    isNumeric ? 'number' : table.rows.some((row) => row[column].length > 32) ? 'prose' : 'name',
  );
  const rows = table.rows.map(
    (row) =>
      html`<tr>
        ${row.map((cell, column) => html`<td class="${kinds[column]}">${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="wide" tabindex="0">
      <table>
        <tr>
          ${table.header.map((name, column) => html`<th class="${kinds[column]}">${name}</th>`)}
        </tr>
        ${rows}
      </table>
    </div>
    ${table.note ? html`<p class="note">${table.note}</p>` : ''}`;
}
