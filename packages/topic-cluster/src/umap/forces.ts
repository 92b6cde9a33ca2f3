import { Matrix, solve } from 'ml-matrix';

/** Fits 1 / (1 + a·d²ᵇ) to a curve that is 1 up to `minDistance` and then decays exponentially, by Gauss-Newton. */
export function fitCurve(minDistance: number): { a: number; b: number } {
  const distances = Array.from({ length: 299 }, (_, step) => (3 * (step + 1)) / 299);
  let a = 1;
  let b = 1;
  for (let iteration = 0; iteration < 12; iteration++) {
    const normal = [
      [0, 0],
      [0, 0],
    ];
    const pull = [0, 0];
    for (const distance of distances) {
      const power = a * distance ** (2 * b);
      const value = 1 / (1 + power);
      // With respect to ln a, which keeps a positive, and to b.
      const slopes = [-power * value ** 2, -power * value ** 2 * 2 * Math.log(distance)];
      for (const row of [0, 1]) {
        pull[row] += slopes[row] * (Math.min(1, Math.exp(minDistance - distance)) - value);
        for (const column of [0, 1]) normal[row][column] += slopes[row] * slopes[column];
      }
    }
    const [logA, change] = solve(new Matrix(normal), Matrix.columnVector(pull)).to1DArray();
    a *= Math.exp(logA);
    b += change;
  }
  return { a, b };
}

/** UMAP's two gradients for each value of a squared distance's top 16 bits, which saves a power and a division each. */
export function forceTables(minDistance: number): { attraction: Float32Array; repulsion: Float32Array } {
  const { a, b } = fitCurve(minDistance);
  const squares = new Float32Array(
    Int32Array.from({ length: 2 ** 15 }, (_, bits) => (bits << 16) | 0x8000).buffer,
  );
  const table = (force: (square: number, power: number) => number): Float32Array =>
    squares.map((square) => (square > 1e-12 && square < 1e12 ? force(square, a * square ** b) : 0));
  return {
    attraction: table((square, power) => (-2 * b * power) / (square * (1 + power))),
    repulsion: table((square, power) => (2 * b) / ((0.001 + square) * (1 + power))),
  };
}
