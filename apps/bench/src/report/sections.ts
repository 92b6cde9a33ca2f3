import type { Analysis } from '@newsloom/evaluation';
import { html, type Html } from '../html';
import { topicMap } from './topic-map';
import { leaderboardChart, learningCurves, searchCharts, sliceCharts, tradeOffCharts } from './charts';
import { factsOf } from './facts';
import { htmlTable } from './formats';
import type { Results } from './results';
import { QUESTIONS, servedComparisons, servedTables } from './served';
import type { Table } from './table';
import * as tables from './tables';

export interface Section {
  title: string;
  text?: string;
  charts?: Html[];
  tables?: Table[];
  /** Tables that open on a click. */
  folded?: Table[];
  more?: Html;
}

const DEFINITIONS = [
  "Of served lists: hit rate is the share of visits whose ten hold a click, MRR the mean of 1 / that click's rank, and the sources' recall the share in which a click was among the candidates. Coverage is the share of the articles that were ever served.",
  "AUC, MRR and nDCG are computed in each impression and averaged, as MIND's scorer does. Ties fall in a seeded random order.",
  "MRR is over all of an impression's clicks, and first-click RR over the best-ranked one.",
  'Pooled AUC ranks the candidates of all impressions together.',
  'ACC is the share right on as many clicks as non-clicks. It, log loss and calibration error use probabilities calibrated on the validation part.',
  'Coverage is the share of the candidates that a model had anything to say about. The rest tie.',
  'Cold seconds are features, fitting and scoring for one seed, with cached features counted at the time they first took.',
];

const list = (items: string[]): Html =>
  html`<ul>
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
const folded = (title: string, content: Html): Html =>
  html`<details>
    <summary>${title}</summary>
    ${content}
  </details>`;

function topicSection({ map }: Analysis, titles: readonly string[]): Section[] {
  if (!map) return [];
  const { articles, topics, positions, words, model } = map;
  const shareOf = (topic: number): string =>
    ((100 * topics.filter((assigned) => assigned === topic).length) / topics.length).toFixed(1);
  const table = {
    id: 'topics',
    title: 'The topics and their words',
    header: ['Topic', '% of the sample', 'Words'],
    rows: words.map((topicWords, topic) => [String(topic), shareOf(topic), topicWords.join(', ')]),
  };
  const drawn = topicMap(
    positions,
    Array.from(articles, (article, row) => ({ topic: topics[row], title: titles[article] })),
    words,
  );
  const text = `${articles.length} articles as ${model} sees them, coloured by topic. Point at a dot to read its title.`;
  return [{ title: 'Topics', text, more: drawn, folded: [table] }];
}

function settingsList({ runs }: Results): Html {
  const settings = new Map(
    runs.filter((run) => run.settings).map((run) => [run.model, JSON.stringify(run.settings)]),
  );
  return html`${Array.from(settings, ([model, text]) => folded(`Settings of ${model}`, html`<code>${text}</code>`))}`;
}

export function sectionsOf(results: Results, analysis: Analysis, titles: readonly string[]): Section[] {
  const sections: Section[] = [
    {
      title: 'Served lists',
      text: QUESTIONS.served,
      tables: servedTables(results),
      folded: [servedComparisons(results)],
    },
    {
      title: 'Leaderboard',
      text: QUESTIONS.logged,
      charts: [leaderboardChart(results)],
      tables: tables.leaderboards(results),
      folded: [tables.comparisons(results), tables.moreMetrics(results)],
    },
    {
      title: 'Time and diversity',
      charts: tradeOffCharts(results),
      tables: [tables.beyondAccuracy(results)],
    },
    { title: 'Slices', charts: sliceCharts(results), folded: [tables.slices(results)] },
    {
      title: 'Learning curves',
      text: 'A line for each seed, with a dot at the epoch that was kept.',
      charts: learningCurves(results),
    },
    { title: 'Searches', charts: searchCharts(results), tables: tables.searches(results) },
    ...topicSection(analysis, titles),
    {
      title: 'Example readers',
      text: 'What each model puts first among the articles that one reader was shown.',
      tables: analysis.examples.map(tables.exampleReader),
    },
    { title: 'The data and the metrics', more: html`${list(factsOf(results))}${list(DEFINITIONS)}` },
    {
      title: 'To run it again',
      tables: [tables.provenance(results)],
      folded: [tables.eachRun(results)],
      more: settingsList(results),
    },
  ];
  return sections.filter((section) => section.more || section.charts?.length || section.tables?.length);
}

export function reportBody(warnings: string[], sections: Section[]): Html {
  const body = sections.map(
    ({ title, text, charts = [], tables: shown = [], folded: hidden = [], more = '' }, index) =>
      html`<section id="section-${index}">
        <h2>${title}</h2>
        ${text ? html`<p>${text}</p>` : ''}
        <div class="charts">${charts}</div>
        ${shown.map((table) => html`${table.title === title ? '' : html`<h3>${table.title}</h3>`}${htmlTable(table)}`)}
        ${more}
        ${hidden.filter(({ rows }) => rows.length > 0).map((table) => folded(table.title, htmlTable(table)))}
      </section>`,
  );
  return html`<nav>
      ${sections.map(({ title }, index) => html`<a href="#section-${index}">${title}</a> `)}
    </nav>
    ${warnings.map((warning) => html`<p class="warning">${warning}</p>`)} ${body}`;
}
