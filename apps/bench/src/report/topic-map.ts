import { Random, range, type Vectors } from '@newsloom/core';
import * as Plot from '@observablehq/plot';
import { draw } from '../chart';
import { html, type Html } from '../html';
import { TITLE_LENGTH } from '../text';
import { withoutGaps } from '../topics/gaps';

/** More dots than this make a browser slow, and show no more. */
const MAX_DOTS = 15_000;
const MAX_LABELS = 40;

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

/** Labels for the largest topics, without those that would overprint a larger one's. */
function labelsFor(dots: Dot[], topicWords: string[][]): Dot[] {
  const [width, height] = (['x', 'y'] as const).map(
    (axis) => Math.max(...dots.map((dot) => dot[axis])) - Math.min(...dots.map((dot) => dot[axis])),
  );
  const labels: Dot[] = [];
  for (const [topic, words] of topicWords.slice(0, MAX_LABELS).entries()) {
    const members = dots.filter((dot) => dot.topic === topic);
    const [x, y] = [median(members.map((dot) => dot.x)), median(members.map((dot) => dot.y))];
    const isCrowded = labels.some(
      (other) => Math.abs(other.x - x) < width / 8 && Math.abs(other.y - y) < height / 40,
    );
    if (members.length > 0 && !isCrowded) labels.push({ x, y, topic, title: words.slice(0, 2).join(' ') });
  }
  return labels;
}

/** `articles` has an entry for each position, and `words` for each topic, the largest first. */
export function topicMap(
  positions: Vectors,
  articles: Pick<Dot, 'topic' | 'title'>[],
  words: string[][],
): Html {
  const [xs, ys] = [0, 1].map((axis) => withoutGaps(positions, axis));
  const dots = Array.from(new Random(1).shuffle(range(articles.length)).subarray(0, MAX_DOTS), (row): Dot => {
    return {
      x: xs[row],
      y: ys[row],
      topic: articles[row].topic,
      title: articles[row].title.slice(0, TITLE_LENGTH),
    };
  });
  const map = draw({
    width: 1050,
    height: 800,
    margin: 70,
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
      Plot.text(labelsFor(dots, words), {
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
  return html`<div class="wide" tabindex="0">${map}</div>`;
}
