// The NRTEH paper's figures. They come from private Bing News logs and the Satori graph.

export const PAPER_DATA = {
  readers: 132_747,
  articles: 511_726,
  impressions: 1_116_589,
  wordsPerTitle: 10.34,
  entitiesPerTitle: 3.8,
  triples: 7_558_695,
};

export interface Figures {
  auc?: number;
  acc?: number;
}

/** Table 2. */
export const PAPER_NRTEH = { auc: 0.704, acc: 0.678 };
export const PAPER_BASELINES = {
  lstur: { auc: 0.643, acc: 0.604 },
  libfm: { auc: 0.59, acc: 0.554 },
  dssm: { auc: 0.635, acc: 0.606 },
  deepfm: { auc: 0.601, acc: 0.574 },
  'wide-deep': { auc: 0.619, acc: 0.567 },
  dkn: { auc: 0.653, acc: 0.607 },
  ripplenet: { auc: 0.678, acc: 0.645 },
};

/** Table 3, from one hop to five. */
export const PAPER_HOPS = [0.692, 0.701, 0.704, 0.687, 0.673];

/** Table 4. */
export const PAPER_ATTENTION = {
  none: { auc: 0.587, acc: 0.569 },
  self: { auc: 0.656, acc: 0.628 },
  graph: { auc: 0.689, acc: 0.653 },
  both: PAPER_NRTEH,
};
