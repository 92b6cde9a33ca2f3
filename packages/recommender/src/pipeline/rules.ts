// Editors' rules, as stages.
import { listAt, type Articles, type Eligibility, type Shortlist } from '@newsloom/core';
import { promote } from './freshness';
import { categoriesNamed, categoryTest, conditionTests, type Conditions } from './selection';
import type { Filter, Request, Reranker } from './stages';

/** It applies to the articles that meet all that is given, from `from` until before `until`, in epoch milliseconds. */
export interface Rule {
  action: 'pin' | 'boost' | 'block' | 'embargo' | 'expire' | 'cap';
  articles?: string[];
  categories?: string[];
  where?: Conditions;
  from?: number;
  until?: number;
  position?: number;
  factor?: number;
  max?: number;
}

/** Of the articles that a boost does not name, this many of the newest become candidates. */
const BOOSTED = { candidates: 10, among: 400 };

function selector({ articles: ids, categories, where }: Rule, articles: Articles): Eligibility {
  const named = ids && new Set(ids);
  const tests = [
    ...(named ? [(row: number) => named.has(articles.ids[row])] : []),
    ...(categories
      ? [
          categoryTest(
            articles,
            categories.flatMap((name) => categoriesNamed(name, articles.categoryNames)),
          ),
        ]
      : []),
    ...conditionTests(articles, where),
  ];
  return (row) => tests.every((test) => test(row));
}

function reorder({ rows, scores }: Shortlist, order: number[]): Shortlist {
  return { rows: order.map((index) => rows[index]), scores: order.map((index) => scores[index]) };
}

/** What the rules that hold at a request's time do to its list. */
export interface Editing {
  /** The articles that a pin or a boost names. They need not be fresh. */
  named: Set<number>;
  candidates(isEligible: Eligibility): number[];
  /** These come before repeated stories are dropped, and these after. */
  early: Reranker[];
  late: Reranker[];
  /** A pin decides the last place, so it cannot be given away. */
  holdsLastPlace: boolean;
}

export class Rules {
  readonly byId: Map<string, Rule>;

  /** `find` gives an article's row, or -1. */
  constructor(
    private readonly find: (id: string) => number,
    rules: [string, Rule][] = [],
  ) {
    this.byId = new Map(rules);
  }

  /** Drops what is blocked, under embargo or expired. */
  readonly filter: Filter = ({ time, catalogue }) => {
    const tests = this.at(time, 'block', 'embargo', 'expire').map((rule) =>
      selector(rule, catalogue.articles),
    );
    return (row) => tests.length === 0 || !tests.some((test) => test(row));
  };

  /** `earlier` articles were on the pages before. Undefined where no rule changes the order. */
  editing({ time, top, activity, catalogue: { articles } }: Request, earlier: number): Editing | undefined {
    const [pins, boosts, caps] = (['pin', 'boost', 'cap'] as const).map((action) => this.at(time, action));
    if (pins.length + boosts.length + caps.length === 0) return undefined;
    const rowsOf = ({ articles: ids = [] }: Rule): number[] => ids.map(this.find).filter((row) => row >= 0);
    const places = pins
      .flatMap((rule) =>
        (rule.articles ?? []).map((id, index) => ({
          row: this.find(id),
          place: (rule.position ?? 1) - 1 + index - earlier,
        })),
      )
      .filter(({ row, place }) => row >= 0 && place < top)
      .sort((left, right) => left.place - right.place);
    const pinned = new Set(places.map(({ row }) => row));
    const factors = boosts.map((rule) => ({ factor: rule.factor ?? 1, selects: selector(rule, articles) }));
    const factorOf = (row: number): number =>
      factors.reduce((all, { factor, selects }) => (selects(row) ? all * factor : all), 1);
    const named = new Set([...pinned, ...boosts.flatMap(rowsOf).filter((row) => factorOf(row) > 1)]);

    const boost: Reranker = (list) => {
      const keys = list.rows.map((row, place) => (place + 1) / factorOf(row));
      return reorder(
        list,
        [...keys.keys()].sort((left, right) => keys[left] - keys[right] || right - left),
      );
    };
    const cap =
      (rule: Rule): Reranker =>
      (list) => {
        const [selects, counts] = [selector(rule, articles), new Map<number | undefined, number>()];
        const isOneGroup = rule.articles || rule.where;
        const isWithin = (row: number): boolean => {
          const group = isOneGroup ? -1 : listAt(articles.categories, row).at(0);
          if (group === undefined || !selects(row)) return true;
          counts.set(group, 1 + (counts.get(group) ?? 0));
          return pinned.has(row) || (counts.get(group) ?? 0) <= (rule.max ?? Infinity);
        };
        return reorder(
          list,
          [...list.rows.keys()].filter((index) => isWithin(list.rows[index])),
        );
      };
    const place: Reranker = (list) => {
      const order = [...list.rows.keys()].filter((index) => !pinned.has(list.rows[index]));
      let next = 0;
      for (const { row, place } of places) {
        const index = list.rows.indexOf(row);
        if (index < 0 || order.includes(index)) continue;
        next = Math.max(next, place);
        order.splice(next++, 0, index);
      }
      return reorder(list, order);
    };
    return {
      named,
      candidates: (isEligible) => [
        ...named,
        ...(boosts.length > 0 ? activity.newest(time, BOOSTED.among, () => true) : [])
          .filter((row) => factorOf(row) > 1 && isEligible(row))
          .slice(0, BOOSTED.candidates),
      ],
      early: [boost, (list) => promote(list, (row) => pinned.has(row))],
      late: [...caps.map(cap), place],
      holdsLastPlace: places.some(({ place }) => place >= top - pinned.size),
    };
  }

  /** In the order of their ids, so that the order of arrival makes no difference. */
  private at(time: number, ...actions: Rule['action'][]): Rule[] {
    if (this.byId.size === 0) return [];
    return [...this.byId]
      .filter(
        ([, { action, from = -Infinity, until = Infinity }]) =>
          actions.includes(action) && time >= from && time < until,
      )
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .map(([, rule]) => rule);
  }
}
