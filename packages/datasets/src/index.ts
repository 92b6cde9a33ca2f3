export { InputError, listAt, withoutLabels, type Dataset, type Impressions } from '@newsloom/core';
export type { ColumnNames } from './articles/columns';
export { readTitles } from './articles/read';
export type { Titles } from './articles/titles';
export { readMind } from './mind/read';
export { writeMind, writeSubmission, writeTruth } from './mind/write';
export { generateNewsroom, type Newsroom, type NewsroomOptions } from './newsroom/generate';
export { splitDataset, type Split } from './split';
export { countTestCases, type TestCounts } from './test-counts';
