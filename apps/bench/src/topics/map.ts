import { range } from '@newsloom/core';
import type { Titles } from '@newsloom/datasets';
import { Html, html, page } from '../html';
import { TITLE_LENGTH } from '../text';
import type { Analysis } from './analysis';
import { withoutGaps } from './gaps';
import { SCRIPT } from './map-script';

const STYLE = new Html(`<style>
body { max-width: 90rem; margin-top: 1rem; }
h1 { margin-bottom: 0; font-size: 1.5rem; }
[hidden] { display: none !important; }
main { display: grid; grid-template-columns: minmax(0, 1fr) 24rem; gap: 1rem; }
#frame { position: relative; height: max(24rem, 100vh - 9rem); border: 1px solid #8886; }
canvas { display: block; width: 100%; height: 100%; touch-action: none; cursor: pointer; }
#zoom { position: absolute; top: .5rem; right: .5rem; display: grid; gap: .25rem; }
#zoom button { width: 2.5rem; height: 2.5rem; }
#tip { position: absolute; inset: auto 0 0; margin: 0; padding: .4rem .6rem; background: Canvas; border-top: 1px solid #8886; pointer-events: none; }
aside { display: flex; flex-direction: column; gap: .5rem; height: max(24rem, 100vh - 9rem); }
#panel { overflow-y: auto; }
input, button { font: inherit; }
input { padding: .4rem; }
h2 { margin: .5rem 0; font-size: 1.05rem; }
ol { margin: 0 0 .5rem; padding: 0; list-style: none; font-size: .9rem; }
li { padding: .4rem 0; border-top: 1px solid #8884; }
li button { display: grid; grid-template-columns: .8rem minmax(0, 1fr) auto; gap: .5rem; align-items: baseline; width: 100%; padding: .1rem; border: 0; background: none; color: inherit; text-align: left; cursor: pointer; }
.key { height: .8rem; border-radius: 50%; }
.bars { display: flex; gap: 1px; align-items: end; height: 1.2rem; grid-column: 2 / -1; border-bottom: 1px solid #8886; }
.bars span { flex: 1; background: #888; }
#time .bars { height: 5rem; }
small { display: block; opacity: .75; }
@media (max-width: 52rem) { main { grid-template-columns: minmax(0, 1fr); } #frame { height: 55vh; } aside { height: auto; } }
</style>`);

export function mapPage(
  name: string,
  { ids, titles, publishedAt }: Titles,
  { mapped, positions, topics, similarities, found, periods }: Analysis,
): string {
  const [xs, ys] = [0, 1].map((axis) => withoutGaps(positions, axis));
  const dateOf = (article: number): string =>
    Number.isFinite(publishedAt?.[article])
      ? new Date(Number(publishedAt?.[article])).toISOString().slice(0, 10)
      : '';
  // The most typical first, as a topic lists them.
  const order = range(mapped.length).sort(
    (left, right) => similarities[mapped[right]] - similarities[mapped[left]],
  );
  const articles = Array.from(order, (row) => {
    const article = mapped[row];
    return [
      xs[row],
      ys[row],
      topics[article],
      titles[article].slice(0, TITLE_LENGTH),
      ids[article],
      dateOf(article),
    ];
  });
  const data = {
    articles,
    topics: found.map(({ size, words, counts }) => ({ size, words, counts })),
    unit: periods?.unit,
    starts: periods?.starts,
  };
  return page(
    `Topics in ${name}`,
    html`${STYLE}
      <p class="note">
        ${found.length} topics in ${mapped.length} articles, of which similar ones lie close together. The ten
        largest topics have a colour each, and the others are grey. Choose a topic or a dot; drag to move, and
        scroll or pinch to zoom.
      </p>
      <main>
        <div id="frame">
          <canvas
            id="map"
            role="img"
            aria-label="A map of the articles. The list beside it has the same topics."
          ></canvas>
          <div id="zoom">
            <button id="in" aria-label="Zoom in">+</button><button id="out" aria-label="Zoom out">−</button
            ><button id="fit" aria-label="Show the whole map">⌂</button>
          </div>
          <p id="tip" hidden></p>
        </div>
        <aside>
          <input
            id="search"
            type="search"
            aria-label="Search topics and titles"
            placeholder="Search topics and titles"
          />
          <div id="panel">
            <button id="back">← All topics</button>
            <h2 id="heading" tabindex="-1" aria-live="polite"></h2>
            <div id="time"></div>
            <ol id="topics"></ol>
            <ol id="articles"></ol>
            <button id="more">More articles</button>
          </div>
        </aside>
      </main>
      ${new Html(`<script id="data" type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`)}`,
    SCRIPT,
  );
}
