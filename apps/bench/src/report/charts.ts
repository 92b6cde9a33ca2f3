import { meanOver, SIGNIFICANCE, type SliceResult, type Standing } from '@newsloom/evaluation';
import * as Plot from '@observablehq/plot';
import { draw } from '../chart';
import { html, type Html } from '../html';
import type { Results } from './results';
import { TITLES, trainingSeconds } from './tables';

/** Narrow enough to read on a phone. A wider page shows several side by side. */
const WIDTH = 400;
const ROW_HEIGHT = 20;
const [BLUE, ORANGE, GREY] = ['#4269d0', '#d9730d', '#9498a0'];

export interface SweepPoint {
  x: string;
  mean: number;
  low?: number;
  high?: number;
}

function figure(caption: string, options: Plot.PlotOptions): Html {
  const chart = draw({
    width: WIDTH,
    height: 280,
    marginLeft: 54,
    style: { fontSize: '11px' },
    ariaLabel: caption,
    ...options,
  });
  return html`<figure>
    <figcaption>${caption}</figcaption>
    ${chart}
  </figure>`;
}

const colourOf = ({ live }: { live: boolean }): string => (live ? ORANGE : BLUE);

function intervals<Row extends Standing | SliceResult>(
  caption: string,
  label: string,
  rows: Row[],
  colour: (row: Row) => string,
): Html {
  return figure(caption, {
    height: 56 + ROW_HEIGHT * rows.length,
    marginLeft: Math.min(170, 20 + 6.5 * Math.max(...rows.map(({ model }) => model.length))),
    marginBottom: 38,
    x: { label, grid: true, nice: true, ticks: 5 },
    y: { label: null, domain: rows.map(({ model }) => model), tickSize: 0 },
    color: { type: 'identity' },
    marks: [
      Plot.ruleY(rows, { y: 'model', x1: 'low', x2: 'high', stroke: colour, strokeWidth: 2 }),
      Plot.dot(rows, { y: 'model', x: 'mean', fill: colour, r: 4 }),
    ],
  });
}

export function leaderboardChart({ leaderboard, lead }: Results): Html {
  const colour = (row: Standing): string => ((row.pValue ?? 1) < SIGNIFICANCE ? GREY : colourOf(row));
  const live = leaderboard.some((row) => row.live) ? ' Orange uses live clicks.' : '';
  return intervals(
    `95% intervals. Grey is clearly below the best of its group.${live}`,
    TITLES[lead],
    leaderboard,
    colour,
  );
}

function scatter(
  results: Results,
  caption: string,
  x: Plot.ScaleOptions,
  valueOf: (model: string) => number,
): Html[] {
  const points = results.leaderboard
    .map((row) => ({ ...row, x: valueOf(row.model) }))
    .filter((row) => Number.isFinite(row.x + row.mean));
  if (points.length === 0) return [];
  const share = (values: number[]): number[] =>
    values.map((value) => value / (Math.max(...values) - Math.min(...values) || 1));
  const [xs, ys] = [
    points.map((row) => (x.type === 'log' ? Math.log(row.x) : row.x)),
    points.map(({ mean }) => mean),
  ].map(share);
  // A label that would overprint a better model's is left to the dot's tooltip.
  const labelled: number[] = [];
  for (const index of points.keys())
    if (
      !labelled.some(
        (other) => Math.abs(xs[other] - xs[index]) < 0.25 && Math.abs(ys[other] - ys[index]) < 0.05,
      )
    )
      labelled.push(index);
  return [
    figure(caption, {
      marginBottom: 38,
      x: { ...x, insetLeft: 12, insetRight: 72, ticks: 4 },
      y: { label: TITLES[results.lead], grid: true, inset: 16 },
      color: { type: 'identity' },
      marks: [
        Plot.dot(points, { x: 'x', y: 'mean', fill: colourOf, r: 4, title: 'model' }),
        Plot.text(
          labelled.map((index) => points[index]),
          { x: 'x', y: 'mean', text: 'model', dx: 8, textAnchor: 'start' },
        ),
      ],
    }),
  ];
}

export function tradeOffCharts(results: Results): Html[] {
  return [
    scatter(
      results,
      'Accuracy against training time',
      { label: 'Seconds for features and fitting', type: 'log', tickFormat: '~g' },
      (model) => Math.max(0.01, meanOver(results, model, trainingSeconds)),
    ),
    scatter(results, 'Accuracy against diversity', { label: 'Intra-list diversity' }, (model) =>
      meanOver(results, model, ({ lists }) => lists.diversity),
    ),
  ].flat();
}

export function sliceCharts({ slices, leaderboard }: Results): Html[] {
  const colour = ({ model }: SliceResult): string =>
    colourOf({ live: leaderboard.some((row) => row.model === model && row.live) });
  const captionOf = ({ by, slice, impressions }: SliceResult): string =>
    `${by}: ${slice.toLowerCase()} (${impressions} impressions)`;
  return [...new Set(slices.map(captionOf))].map((caption) =>
    intervals(
      caption,
      'AUC',
      slices.filter((row) => captionOf(row) === caption),
      colour,
    ),
  );
}

export function learningCurves({ runs, leaderboard }: Results): Html[] {
  return leaderboard.flatMap(({ model, live }) => {
    const points = runs
      .filter((run) => run.model === model)
      .flatMap(({ seed, validation: { curve = [] } }) =>
        curve.map((auc, epoch) => ({
          seed,
          epoch,
          auc,
          isKept: epoch === curve.indexOf(Math.max(...curve)),
        })),
      );
    if (points.length === 0) return [];
    const last = Math.max(...points.map(({ epoch }) => epoch));
    return figure(model, {
      height: 190,
      marginBottom: 36,
      x: { label: 'Epoch', tickFormat: 'd', ticks: Math.min(8, last) },
      y: { label: 'Validation AUC', grid: true, inset: 6, ticks: 4 },
      marks: [
        Plot.line(points, {
          x: 'epoch',
          y: 'auc',
          z: 'seed',
          stroke: colourOf({ live }),
          strokeOpacity: 0.7,
        }),
        Plot.dot(
          points.filter(({ isKept }) => isKept),
          { x: 'epoch', y: 'auc', fill: colourOf({ live }) },
        ),
      ],
    });
  });
}

export function sweepChart(caption: string, [xLabel, yLabel]: string[], points: SweepPoint[]): Html {
  const domain = [...new Set(points.map(({ x }) => x))];
  return figure(caption, {
    height: 220,
    marginBottom: 38,
    x: {
      label: xLabel,
      type: 'point',
      domain,
      ticks: domain.filter((_, index) => index % Math.ceil(domain.length / 8) === 0),
    },
    y: { label: yLabel, grid: true, inset: 6, ticks: 4 },
    marks: [
      Plot.ruleX(points, {
        x: 'x',
        y1: ({ low, mean }) => low ?? mean,
        y2: ({ high, mean }) => high ?? mean,
        stroke: BLUE,
      }),
      domain.length === points.length ? Plot.line(points, { x: 'x', y: 'mean', stroke: BLUE }) : null,
      Plot.dot(points, { x: 'x', y: 'mean', fill: BLUE }),
    ],
  });
}

export function searchCharts({ searches }: Results): Html[] {
  return searches.flatMap(({ model, trials }) =>
    Object.keys(trials[0].values).map((path) => {
      const points = trials
        .toSorted((left, right) => Number(left.values[path]) - Number(right.values[path]) || 0)
        .map(({ values, validationAuc }) => ({ x: JSON.stringify(values[path]), mean: validationAuc }));
      return sweepChart(model, [path, 'Validation AUC'], points);
    }),
  );
}
