// Measures of quality for the tests and the peer benchmark. They share no code with what they judge.

type Labels = ArrayLike<number | string>;

export interface Matrix {
  rows: number;
  dimensions: number;
  data: Float32Array;
}

function countsOf(keys: Labels): number[] {
  const counts = new Map<number | string, number>();
  for (const key of Array.from(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts.values()];
}

function joint(left: Labels, right: Labels): string[] {
  return Array.from(left, (label, index) => `${label}\t${right[index]}`);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Noise counts as one more cluster, as in scikit-learn. */
export function adjustedRandIndex(left: Labels, right: Labels): number {
  const pairs = (labels: Labels): number => sum(countsOf(labels).map((count) => (count * (count - 1)) / 2));
  const expected = (pairs(left) * pairs(right)) / ((left.length * (left.length - 1)) / 2);
  return (pairs(joint(left, right)) - expected) / ((pairs(left) + pairs(right)) / 2 - expected);
}

/** Mutual information over the mean of the two entropies. */
export function normalisedMutualInformation(left: Labels, right: Labels): number {
  const entropy = (labels: Labels): number =>
    -sum(countsOf(labels).map((count) => (count / left.length) * Math.log(count / left.length)));
  return 2 - (2 * entropy(joint(left, right))) / (entropy(left) + entropy(right));
}

/** The share of items that have their cluster's commonest class. */
export function purity(clusters: Labels, classes: Labels): number {
  const members = new Map<number | string, (number | string)[]>();
  Array.from(clusters).forEach((cluster, index) =>
    (members.get(cluster) ?? members.set(cluster, []).get(cluster))?.push(classes[index]),
  );
  return sum([...members.values()].map((found) => Math.max(...countsOf(found)))) / clusters.length;
}

/** Squared Euclidean distances from one row to all, with the row's own set to infinity. */
export function distancesFrom({ rows, dimensions, data }: Matrix, row: number): Float64Array {
  const distances = new Float64Array(rows);
  for (let other = 0; other < rows; other++) {
    let squares = 0;
    for (let column = 0; column < dimensions; column++) {
      const gap = data[row * dimensions + column] - data[other * dimensions + column];
      squares += gap * gap;
    }
    distances[other] = squares;
  }
  distances[row] = Infinity;
  return distances;
}

function nearest(distances: Float64Array, count: number): number[] {
  const found: number[] = [];
  distances.forEach((distance, index) => {
    if (found.length === count && distance >= distances[found[count - 1]]) return;
    found.splice(found.findLastIndex((other) => distances[other] <= distance) + 1, 0, index);
    found.length = Math.min(found.length, count);
  });
  return found;
}

/** Evenly spaced rows. */
export function sampleRows(rows: number, most: number): number[] {
  const count = Math.min(rows, most);
  return Array.from({ length: count }, (_, index) => Math.floor((index * rows) / count));
}

type Distances = (row: number) => Float64Array;

/** The share of the queries' 10 nearest neighbours that are in the query's own class. */
export function neighbourAgreement(distances: Distances, classes: Labels, queries: number[]): number {
  return (
    sum(
      queries.map(
        (query) => nearest(distances(query), 10).filter((other) => classes[other] === classes[query]).length,
      ),
    ) /
    (10 * queries.length)
  );
}

/** Venna and Kaski's trustworthiness over the queries, with 15 neighbours. */
export function trustworthiness(original: Distances, embedded: Matrix, queries: number[]): number {
  const k = 15;
  const penalties = queries.map((query) => {
    const distances = original(query);
    const rankOf = (other: number): number =>
      distances.reduce((rank, distance) => rank + Number(distance < distances[other]), 1);
    return sum(nearest(distancesFrom(embedded, query), k).map((other) => Math.max(0, rankOf(other) - k)));
  });
  return 1 - (2 * sum(penalties)) / (queries.length * k * (2 * embedded.rows - 3 * k - 1));
}
