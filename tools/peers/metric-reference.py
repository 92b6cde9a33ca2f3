"""Writes packages/metrics/test/scikit-learn.json: seeded impressions, and what scikit-learn makes of them."""

import json

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

random = np.random.default_rng(7)
impressions = []
for size in [2, 3, 5, 8, 13, 21, 40, 130]:
    labels = (random.random(size) < 0.3).astype(int)
    labels[:2] = [0, 1]
    scores = (random.permutation(997)[:size] + 1) / 1000
    impressions.append({"labels": labels.tolist(), "scores": scores.tolist()})


def mean_of(metric, digits=3):
    return float(np.mean([metric(np.array(one["labels"]), np.round(one["scores"], digits)) for one in impressions]))


def top(scores, k):
    return (scores >= np.sort(scores)[-k]).astype(int)


labels, scores = (np.concatenate([one[key] for one in impressions]) for key in ["labels", "scores"])
clicked, predicted = calibration_curve(labels, scores, n_bins=4)
sizes = np.bincount(np.searchsorted([0.25, 0.5, 0.75], scores))
expected = {
    "auc": mean_of(metrics.roc_auc_score),
    "aucWithTies": mean_of(metrics.roc_auc_score, 1),
    "ndcg5": mean_of(lambda y, s: metrics.ndcg_score([y], [s], k=5)),
    "ndcg10": mean_of(lambda y, s: metrics.ndcg_score([y], [s], k=10)),
    "map": mean_of(metrics.average_precision_score),
    "mapWithTies": mean_of(metrics.average_precision_score, 1),
    "precision2": mean_of(lambda y, s: metrics.precision_score(y, top(s, 2))),
    "recall2": mean_of(lambda y, s: metrics.recall_score(y, top(s, 2))),
    "pooledAuc": metrics.roc_auc_score(labels, scores),
    "logLoss": metrics.log_loss(labels, scores),
    "calibrationError": float(np.abs(clicked - predicted) @ sizes / len(labels)),
    "balancedAccuracy": metrics.balanced_accuracy_score(labels, scores > 0.5),
}
tied = [np.round(one["scores"], 1).tolist() for one in impressions]
with open("packages/metrics/test/scikit-learn.json", "w") as file:
    json.dump({"impressions": impressions, "tied": tied, "expected": expected}, file)
