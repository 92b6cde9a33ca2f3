import { multiply } from './matrix-product';
import { chooseFastestVariant, type Variant } from './module';
import { Workspace } from './workspace';

/** Small whole numbers multiply exactly in any order, so the answer must match to the bit. */
function multipliesCorrectly(): boolean {
  const size = 21;
  const workspace = new Workspace(1);
  const [a, b, c] = [7, 11, 1].map((period) =>
    workspace.floats(Array.from({ length: size * size }, (_, index) => (index % period) - 3)),
  );
  multiply(workspace, { a, b, c, rows: size, columns: size, depth: size });
  return c.every((value, index) => {
    const column = index % size;
    let expected = 0;
    for (let step = 0; step < size; step++) expected += a[index - column + step] * b[step * size + column];
    return value === expected;
  });
}

/**
 * Sets V8's flags for optimised code from the first call and, on x64, for 256-bit vectors.
 * The flags hold for the whole process, which is why no library call sets them unasked. Call it before any other work.
 */
export function enableFastMath(): Variant {
  return chooseFastestVariant(multipliesCorrectly);
}
