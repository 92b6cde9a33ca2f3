import Table from 'cli-table3';
import type { Summary } from './summary';

export function terminalSummary(name: string, { header, rows, facts, notes }: Summary): string {
  const table = new Table({
    head: header,
    colAligns: header.map((_, column) => (column > 0 ? 'right' : 'left')),
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows);
  return [`Test results on ${name}`, table.toString(), ...facts, ...notes].join('\n');
}
