import {
  listChoices,
  NETWORK_SLOTS,
  SLOTS,
  type KindListing,
  type Listing,
  type OptionListing,
} from '@newsloom/models';
import Table from 'cli-table3';
import { readConfig } from './config';

export interface ListOptions {
  config?: string;
  json?: boolean;
}

function optionText([key, option]: [string, OptionListing]): string {
  const value =
    option.choices
      ?.toSorted((left, right) => Number(right === option.default) - Number(left === option.default))
      .join('|') ?? JSON.stringify(option.default);
  return value === undefined ? key : `${key}=${value}`;
}

function kindText({ summary, needs, options }: KindListing): string {
  const lines = [[summary, needs && `(needs a ${needs})`], Object.entries(options).map(optionText)];
  return lines
    .map((words) => words.filter(Boolean).join(' '))
    .filter(Boolean)
    .join('\n');
}

function section(title: string, rows: string[][]): string {
  const table = new Table({
    colWidths: [23, 84],
    wordWrap: true,
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows);
  return `${title}\n${table.toString()}`;
}

function listingText({ models, parts, settings }: Listing): string {
  const modelRows = Object.entries(models).map(([name, model]) => [
    name,
    'settings' in model
      ? NETWORK_SLOTS.map((slot) => model.settings[slot].name).join(' + ')
      : kindText(model),
  ]);
  const partSections = SLOTS.map((slot) =>
    section(
      `${slot}, with each option's default`,
      Object.entries(parts[slot]).map(([name, kind]) => [name, kindText(kind)]),
    ),
  );
  const settingRows = ['features', 'training'].map((group) => [
    group,
    Object.entries(settings)
      .filter(([key]) => key.startsWith(group))
      .map(([key, option]) => optionText([key.slice(group.length + 1), option]))
      .join(' '),
  ]);
  return [
    section('Models: a news encoder + a user encoder + a predictor', modelRows),
    ...partSections,
    section('Other settings', settingRows),
    "A model may change these defaults. --json shows each model's settings in full.",
  ].join('\n\n');
}

export async function list({ config, json }: ListOptions): Promise<void> {
  const listing = listChoices((await readConfig(config)).parts);
  console.log(json ? JSON.stringify(listing, null, 2) : listingText(listing));
}
