import type { Outcome, Run } from './run';
import type { SearchPoint } from './search';
import type { Variant } from './variants';

/** A model with all its seeds. Ranks are large, so `load` fetches them only when they are needed. */
export interface Row {
  name: string;
  runs: Run[];
  load(seed: number): Promise<Outcome>;
}

/** The trials have no test scores, so that nobody chooses by them. */
export interface SearchResult {
  model: string;
  trials: { values: SearchPoint; validationAuc: number; chosen: boolean }[];
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/**
 * Reduces each search to one row: of the trials that finished with every seed, the one with the best mean
 * validation AUC. Drops rows without runs. `rows` has one row for each of `variants`.
 */
export function selectBestTrials(
  variants: Variant[],
  rows: Row[],
  seeds: number,
): { rows: Row[]; searches: SearchResult[] } {
  const selected: Row[] = [];
  const searches: SearchResult[] = [];
  for (const model of new Set(rows.map(({ name }) => name))) {
    const trials = rows.flatMap((row, index) => {
      const { trial } = variants[index];
      if (row.name !== model || row.runs.length < (trial ? seeds : 1)) return [];
      const validationAuc = mean(row.runs.map(({ validation }) => validation.auc));
      return { row, values: trial?.values, validationAuc };
    });
    const [best] = trials.toSorted((left, right) => right.validationAuc - left.validationAuc || 0);
    if (best) selected.push(best.row);
    if (!best?.values) continue;
    searches.push({
      model,
      trials: trials.map(({ row, values = {}, validationAuc }) => ({
        values,
        validationAuc,
        chosen: row === best.row,
      })),
    });
  }
  return { rows: selected, searches };
}
