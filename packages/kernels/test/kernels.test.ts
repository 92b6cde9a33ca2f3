import { dot, Random, range, rowOf, selectRows, topIndices, toVectors } from '@newsloom/core';
import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CosineIndex, enableFastMath, multiply, ProductIndex, Workspace } from '../src';

// This file runs on the fastest variant, and the other packages' tests on the default one.
enableFastMath();

test.each([1, 3])('matrix products match a plain loop on %i threads', (threads) => {
  const workspace = new Workspace(threads);
  const random = new Random(threads);
  for (let trial = 0; trial < 30; trial++) {
    const [rows, columns, depth] = [0, 1, 2].map(() => 1 + random.below(trial % 5 ? 40 : 400));
    const [transposeA, transposeB] = [random.next() < 0.5, random.next() < 0.5];
    // Small whole numbers multiply exactly.
    const [a, b] = [rows, columns].map((size) =>
      workspace.floats(size * depth).map(() => random.below(7) - 3),
    );
    const c = workspace.floats(rows * columns);
    multiply(workspace, {
      a: workspace.floats(a),
      b: workspace.floats(b),
      c,
      rows,
      columns,
      depth,
      transposeA,
      transposeB,
    });
    const wrong = c.findIndex((value, at) => {
      const [row, column] = [Math.floor(at / columns), at % columns];
      let sum = 0;
      for (let step = 0; step < depth; step++) {
        sum +=
          a[transposeA ? step * rows + row : row * depth + step] *
          b[transposeB ? column * depth + step : step * columns + column];
      }
      return value !== sum;
    });
    expect(wrong).toBe(-1);
  }
});

test('allocations never overlap, and freed memory is joined and reused', () => {
  const workspace = new Workspace(1);
  const random = new Random(1);
  const live = [];
  for (let step = 1; step < 2000; step++) {
    if (live.length < 50) live.push(workspace.ints(1 + random.below(5000)).fill(step));
    else {
      const [freed] = live.splice(random.below(live.length), 1);
      expect(new Set(freed).size).toBe(1);
      workspace.free(freed);
    }
  }
  expect(workspace.heap.untouched).toBeLessThan(2 * 2 ** 20);
});

test('an array stays valid when the memory grows', () => {
  const workspace = new Workspace(1);
  const early = workspace.floats([1, 2]);
  workspace.floats(2 ** 23);
  expect([...early]).toEqual([1, 2]);
});

test('a job beyond 4 GB is refused', () => {
  expect(() => new Workspace(1).floats(2 ** 30)).toThrow('WebAssembly holds 4 GB');
});

test('cosines, worked by hand', () => {
  const index = new CosineIndex({ rows: 3, dimensions: 2, data: Float32Array.of(3, 4, 0, -2, 0, 0) });
  const { data } = index.similarities({ rows: 1, dimensions: 2, data: Float32Array.of(0, 5) });
  expect([...data]).toEqual([0.8, -1, 0].map((value) => expect.closeTo(value, 6)));
});

test.each([1, 33, 350])('the product index finds exactly the best rows, at %i dimensions', (dimensions) => {
  const random = new Random(dimensions);
  // Rows that differ by less than a byte can tell, rows of very different lengths, and a zero one.
  const base = Array.from({ length: dimensions }, () => random.normal());
  const draw = (row) =>
    base.map((value) =>
      row % 2 ? value + 1e-3 * random.normal() : random.normal() * 10 ** ((row % 5) - 4) * Math.sign(row),
    );
  const vectors = toVectors(
    Array.from({ length: 4000 }, (_, row) => draw(row)),
    'rows',
  );
  const index = new ProductIndex(selectRows(vectors, range(1000)));
  index.update(vectors, range(4000).subarray(1000));
  const isEligible = (row) => row % 7 !== 0;
  for (const query of [base, draw(2), draw(0)].map((values) => Float32Array.from(values))) {
    const products = Array.from(range(4000), (row) => dot(query, rowOf(vectors, row)));
    expect(index.search(query, 10, { isEligible }).rows).toEqual(topIndices(products, 10, isEligible));
    const cosines = products.map((product, row) => product / (Math.hypot(...rowOf(vectors, row)) || 1));
    expect(index.search(query, 10, { cosine: true }).scores).toEqual(
      topIndices(cosines, 10).map((row) => expect.closeTo(cosines[row], 5)),
    );
  }
});

test.each([
  ['26.0.0', /^(wide|fused)$/],
  ['99.0.0', /^plain$/],
])('on Node %s, fast math gives the %s kernels, and other WebAssembly still runs', (version, variant) => {
  // fetch parses HTTP in WebAssembly, which it compiles before and after the flags are set.
  const script = `
    import { createServer } from 'node:http';
    import { enableFastMath } from '@newsloom/kernels';
    Object.defineProperty(process.versions, 'node', { value: '${version}' });
    const server = createServer((_, response) => response.end('ok')).listen(0, '127.0.0.1');
    await new Promise((resolve) => server.on('listening', resolve));
    const get = async () => (await fetch('http://127.0.0.1:' + server.address().port)).text();
    await get();
    console.log(enableFastMath());
    for (let call = 0; call < 500; call++) await get();
    process.exit();`;
  const words = ['--input-type=module', '-e', script];
  expect(
    execFileSync(process.execPath, words, { cwd: import.meta.dirname, encoding: 'utf8' }).trim(),
  ).toMatch(variant);
});

test("the kernels' identity says whether a product is rounded before it is added", () => {
  const code = `import { kernelIdentity } from '@newsloom/kernels'; console.log(kernelIdentity());`;
  const identityWith = (...flags) =>
    execFileSync(process.execPath, [...flags, '--input-type=module', '-e', code], {
      cwd: import.meta.dirname,
      encoding: 'utf8',
    });
  expect(identityWith()).toMatch(/^fused-(no)?fma-/);
  if (process.arch === 'x64') expect(identityWith('--no-enable-fma3')).toMatch(/^fused-nofma-/);
});

test.skipIf(process.platform !== 'linux')('a limit on virtual memory is named as the cause', () => {
  const code = `import { Workspace } from '@newsloom/kernels'; new Workspace(1).floats(9e8);`;
  const { stderr } = spawnSync(
    'bash',
    ['-c', 'ulimit -v 3000000; exec "$0" --input-type=module -e "$1"', process.execPath, code],
    { cwd: import.meta.dirname, encoding: 'utf8' },
  );
  expect(stderr).toMatch(/InputError: WebAssembly could not reserve.*ulimit -v/);
});
