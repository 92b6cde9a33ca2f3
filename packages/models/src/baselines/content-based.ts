// What can be served before there is a single click.
import {
  addScaled,
  dot,
  hasMoreThanTitles,
  listAt,
  normalise,
  owners,
  rowOf,
  selectArticles,
  setRows,
  type Articles,
  type Catalogue,
  type Controls,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { embedText, FeatureJob, featureSpec, inferText, type FeatureSpec } from '@newsloom/features';
import { threadCount } from '@newsloom/kernels';
import { z } from 'zod';
import { Activity, type ActivitySnapshot } from '../activity/activity';
import { Count, countIn, HOUR } from '../activity/click-counts';
import { delayOption } from '../activity/delayed-feedback';
import { fitted, Model } from '../model';
import { countTextWords, countWords, type WordCounts } from '../title-words';
import { WordSimilarity } from '../word-similarity';

export const contentBasedOptions = z.strictObject({
  delaySeconds: delayOption,
  /** A pretrained sentence encoder, whose cosine counts beside that of the words. */
  encoder: z.string().optional(),
});

const HISTORY_LENGTH = 50;
/** Each signal's weight, beside ln(1 + recent clicks). */
const WEIGHTS = { cosine: 10, logAge: 0.5 };
/** Clicks halve in six hours. */
const CLICK_SCALE = 2;

interface TextSnapshot {
  known: WordCounts;
  encoded?: { titles: Vectors; model?: unknown };
}

/** The cosine between a candidate's text and the sum of the clicked ones. */
class TextRecommender implements Recommender {
  readonly readsText: boolean = true;
  private state?: TextSnapshot & { articles: Articles; words: WordSimilarity };

  constructor(private readonly spec?: FeatureSpec) {}

  async fit({ catalogue, fittable }: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const [{ spec }, began] = [this, performance.now()];
    const job =
      spec &&
      new FeatureJob({ catalogue, fittable }, spec, { ...controls, threads: threadCount(controls.threads) });
    const known = (hasMoreThanTitles(catalogue.articles) ? countTextWords : countWords)(
      catalogue.articles,
      fittable,
    );
    this.restore(
      { known: { ...known, isOfText: true }, encoded: job && (await embedText(job, job.spec.textEmbedder)) },
      catalogue,
    );
    return {
      featureSeconds: (performance.now() - began) / 1000 + (job?.savedSeconds ?? 0),
      fitSeconds: 0,
      notes: [],
    };
  }

  async score({ histories, candidates }: Requests): Promise<Float32Array> {
    const { words, encoded } = fitted(this.state);
    const scores = new Float32Array(candidates.values.length);
    for (let request = 0; request < candidates.offsets.length - 1; request++) {
      const [clicks, list] = [
        listAt(histories, request).subarray(-HISTORY_LENGTH),
        listAt(candidates, request),
      ];
      if (clicks.length === 0) continue;
      const [cosines] = words.cosines(clicks, list, [HISTORY_LENGTH]);
      if (encoded) {
        const sum = new Float32Array(encoded.titles.dimensions);
        for (const click of clicks) addScaled(sum, rowOf(encoded.titles, click), 1);
        normalise(sum);
        list.forEach(
          (row, place) => (cosines[place] = (cosines[place] + dot(sum, rowOf(encoded.titles, row))) / 2),
        );
      }
      scores.set(cosines, candidates.offsets[request]);
    }
    return scores;
  }

  snapshot(): TextSnapshot {
    const { known, encoded } = fitted(this.state);
    return { known, encoded };
  }

  restore(snapshot: TextSnapshot, { articles }: Pick<Catalogue, 'articles'>): void {
    this.state = { ...snapshot, articles, words: WordSimilarity.of(articles, snapshot.known) };
  }

  async warmUp(controls: Controls): Promise<void> {
    await this.spec?.textEmbedder.kind.warmUp?.(fitted(this.state).encoded?.model as never, controls);
  }

  async update({ articles }: Catalogue, rows: Int32Array, controls: Controls = {}): Promise<void> {
    const state = fitted(this.state);
    const { encoded } = state;
    if (articles !== state.articles) this.restore(this.snapshot(), { articles });
    if (encoded && this.spec)
      setRows(
        encoded.titles,
        await inferText(this.spec.textEmbedder, encoded.model, selectArticles(articles, rows), controls),
        rows,
      );
  }
}

/** 10 · cosine + ln(1 + recent clicks) − ½ ln(1 + age in hours). It learns nothing from clicks, and counts them as they come. */
export class ContentBasedRecommender implements Recommender {
  readonly content: Model;
  readonly delaySeconds: number;
  private current?: Activity;

  constructor({ delaySeconds, encoder }: z.output<typeof contentBasedOptions>, cacheFolder?: string) {
    this.delaySeconds = delaySeconds;
    this.content = new Model(
      new TextRecommender(
        encoder
          ? featureSpec({ textEmbedder: { name: 'pretrained', model: encoder }, cacheFolder })
          : undefined,
      ),
    );
  }

  get activity(): Activity {
    return fitted(this.current);
  }

  fit(data: TrainingData, controls?: Controls): Promise<FitReport> {
    this.reset(data.catalogue.articles);
    return this.content.fit(data, controls);
  }

  observe(feedback: Feedback): void {
    this.activity.observe(feedback);
  }

  async score(requests: Requests, controls?: Controls): Promise<Float32Array> {
    const { times, candidates } = requests;
    const [{ activity }, requestOf] = [this, owners(candidates.offsets)];
    return (await this.content.score(requests, controls)).map((cosine, entry) => {
      const [article, time] = [candidates.values[entry], times[requestOf[entry]]];
      const clicks = countIn(activity.at(time).counts.at(article, time), CLICK_SCALE, Count.Clicks);
      // An undated article is as old as the epoch, also once it has been shown.
      const hours = Math.max(0, time - (activity.articles.publishedAt[article] || 0) || 0) / HOUR;
      return WEIGHTS.cosine * cosine + Math.log1p(clicks) - WEIGHTS.logAge * Math.log1p(hours);
    });
  }

  async snapshot(): Promise<{ content: never; activity: ActivitySnapshot }> {
    return { content: await this.content.snapshot(), activity: this.activity.snapshot() };
  }

  restore(snapshot: Awaited<ReturnType<this['snapshot']>>, catalogue: Catalogue): Promise<void> {
    this.reset(catalogue.articles).restore(snapshot.activity);
    return this.content.restore(snapshot.content, catalogue);
  }

  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<void> {
    await this.content.update(catalogue, rows, controls);
    this.activity.update(catalogue.articles, rows);
  }

  private reset(articles: Articles): Activity {
    return (this.current = new Activity(articles, { delaySeconds: this.delaySeconds, countsOnly: true }));
  }
}
