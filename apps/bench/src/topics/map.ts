import { Random, range, rowOf } from '@newsloom/core';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { Html, html, page, table } from '../html';
import type { Analysis } from './analysis';

/** More dots than this make a browser slow, and show no more. */
const MOST_DOTS = 15_000;
const MOST_LABELS = 40;
/** In UMAP's units, where neighbours lie about 0.1 apart. */
const WIDEST_GAP = 0.7;
const TITLE_LENGTH = 200;

interface Dot {
  x: number;
  y: number;
  topic: number;
  title: string;
}

function colourOf({ topic }: Dot): string {
  // Steps of the golden angle keep any few hues apart.
  return `hsl(${Math.round(topic * 137.5) % 360}, 65%, 55%)`;
}

function median(values: number[]): number {
  return values.sort((left, right) => left - right)[values.length >> 1];
}

/** UMAP puts unconnected islands arbitrarily far out, which would squeeze the rest into a corner. This narrows the empty bands. */
function closeGaps(dots: Dot[], axis: 'x' | 'y'): void {
  let [previous, place] = [-Infinity, 0];
  for (const dot of dots.toSorted((left, right) => left[axis] - right[axis])) {
    place += Math.min(WIDEST_GAP, dot[axis] - previous);
    [previous, dot[axis]] = [dot[axis], place];
  }
}

/** Labels for the largest topics, without those that would overprint a larger one's. */
function labelsFor(dots: Dot[], { found }: Analysis): Dot[] {
  const [width, height] = (['x', 'y'] as const).map(
    (axis) => Math.max(...dots.map((dot) => dot[axis])) - Math.min(...dots.map((dot) => dot[axis])),
  );
  const labels: Dot[] = [];
  for (const { topic, words } of found.slice(0, MOST_LABELS)) {
    const members = dots.filter((dot) => dot.topic === topic);
    const [x, y] = [median(members.map((dot) => dot.x)), median(members.map((dot) => dot.y))];
    const isCrowded = labels.some(
      (other) => Math.abs(other.x - x) < width / 8 && Math.abs(other.y - y) < height / 40,
    );
    if (members.length > 0 && !isCrowded) labels.push({ x, y, topic, title: words.slice(0, 2).join(' ') });
  }
  return labels;
}

export function mapPage(name: string, titles: readonly string[], analysis: Analysis): string {
  const { mapped, positions, topics, found } = analysis;
  const dots = Array.from(new Random(1).shuffle(range(mapped.length)).subarray(0, MOST_DOTS), (row): Dot => {
    const [x, y] = rowOf(positions, row);
    return { x, y, topic: topics[mapped[row]], title: titles[mapped[row]].slice(0, TITLE_LENGTH) };
  });
  closeGaps(dots, 'x');
  closeGaps(dots, 'y');
  const map = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: 1050,
    height: 800,
    margin: 50,
    axis: null,
    color: { type: 'identity' },
    ariaLabel: 'A map of the articles',
    marks: [
      Plot.dot(dots, {
        x: 'x',
        y: 'y',
        r: dots.length > 3000 ? 1.6 : 3,
        fill: colourOf,
        title: (dot: Dot) => `Topic ${dot.topic}: ${dot.title}`,
      }),
      Plot.text(labelsFor(dots, analysis), {
        x: 'x',
        y: 'y',
        text: 'title',
        fontSize: 13,
        fill: 'currentColor',
        stroke: 'var(--plot-background)',
        pointerEvents: 'none',
      }),
    ],
  });
  const rows = found.map(({ topic, size, words, typical }) => [
    topic,
    size,
    words.join(', '),
    typical[0].title.slice(0, TITLE_LENGTH),
  ]);
  return page(
    `Topics in ${name}`,
    html`<p>
        The map shows ${dots.length} of ${titles.length} articles, coloured by topic. Similar titles lie close
        together. Point at a dot to read its title.
      </p>
      ${new Html(map.outerHTML)} ${table(['Topic', 'Articles', 'Words', 'Typical title'], rows, 'text')}`,
  );
}
