import { Random, Stage, type Controls } from '@newsloom/core';
import { Workspace } from '@newsloom/kernels';
import { binFeatures, findEdges, withUsedEdges } from './binning';
import { addTrees, type Forest } from './forest';
import { Grower, type Tree } from './grower';
import type { BoostingSettings, CheckedRows } from './inputs';
import { objectiveFor } from './objectives';

export interface BoostedTreesSnapshot extends Forest {
  objective: BoostingSettings['objective'];
  /** The score before any tree. */
  base: number;
  /** For each feature, the edges between its bins. */
  edges: Float32Array;
  /** For each leaf, its training rows. */
  counts: Int32Array;
  /** For each feature, the gains of its splits together. */
  importances: Float64Array;
  /** The validation metric after each tree, those that were not kept included. */
  validationCurve: Float64Array;
}

function forestOf(trees: Tree[]): Forest {
  const offsets = new Int32Array(trees.length + 1);
  trees.forEach(({ gains }, tree) => (offsets[tree + 1] = offsets[tree] + gains.length));
  return {
    offsets,
    splits: Int32Array.from(trees.flatMap(({ splits }) => splits)),
    values: Float32Array.from(trees.flatMap(({ values }) => values)),
  };
}

export async function boost(
  training: CheckedRows,
  validation: CheckedRows | undefined,
  settings: BoostingSettings,
  controls: Controls,
): Promise<BoostedTreesSnapshot> {
  const stage = new Stage('Trees', settings.trees, controls);
  const workspace = new Workspace(controls.threads);
  const { dimensions } = training.features;
  const edges = findEdges(training.features, settings.bins, settings.seed);
  const sharedEdges = workspace.floats(edges);
  const parts = (validation ? [training, validation] : [training]).map((rows, part) => {
    const binned = binFeatures(workspace, rows.features, sharedEdges);
    return { binned, objective: objectiveFor(workspace, rows, binned, settings, part === 1) };
  });
  const [{ binned, objective }, { objective: judge } = { objective: undefined }] = parts;
  for (const part of parts) part.objective.scores.fill(objective.base);
  const grower = new Grower(workspace, binned, dimensions, settings);
  const latest = {
    offsets: workspace.ints(2),
    splits: workspace.ints(4 * settings.leaves),
    values: workspace.floats(settings.leaves),
  };
  const [random, trees, curve] = [new Random(settings.seed), [] as Tree[], [] as number[]];
  let kept = 0;
  while (trees.length < Math.min(settings.trees, kept + settings.patience)) {
    objective.differentiate(grower.gradients);
    const tree = grower.grow(random);
    trees.push(tree);
    latest.offsets[1] = tree.gains.length;
    latest.splits.set(tree.splits);
    latest.values.set(tree.values);
    for (const part of parts) addTrees(workspace, latest, 0, 1, part.binned, part.objective.scores);
    if (judge) curve.push(judge.measure());
    const change = curve[trees.length - 1] - curve[kept - 1];
    if (!judge || kept < settings.minTrees || (judge.isHigherBetter ? change > 0 : change < 0))
      kept = trees.length;
    await stage.advance();
  }
  await stage.finish();
  trees.length = kept;
  const importances = new Float64Array(dimensions);
  for (const { splits, gains } of trees)
    gains.forEach((gain, split) => (importances[splits[4 * split + 1]] += gain));
  const forest = forestOf(trees);
  return {
    ...forest,
    ...withUsedEdges(forest.splits, edges),
    ...{ objective: settings.objective, base: objective.base, importances },
    counts: Int32Array.from(trees.flatMap(({ counts }) => counts)),
    validationCurve: Float64Array.from(curve),
  };
}
