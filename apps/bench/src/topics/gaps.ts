import { range, rowOf, type Vectors } from '@newsloom/core';

/** In UMAP's units, where neighbours lie about 0.1 apart. */
const WIDEST_GAP = 0.7;

/** UMAP puts unconnected islands arbitrarily far out, which would squeeze the rest into a corner. This narrows the empty bands. */
export function withoutGaps(positions: Vectors, axis: number): number[] {
  const values = Array.from({ length: positions.rows }, (_, row) => rowOf(positions, row)[axis]);
  const places = values.map(() => 0);
  let [previous, place] = [-Infinity, 0];
  for (const row of range(values.length).sort((left, right) => values[left] - values[right])) {
    place += Math.min(WIDEST_GAP, values[row] - previous);
    [previous, places[row]] = [values[row], Number(place.toFixed(3))];
  }
  return places;
}
