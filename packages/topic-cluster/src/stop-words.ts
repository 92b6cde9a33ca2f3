/** The library's English list is short. These are the rest of the function words, and what fills headlines of any subject. */
const MORE_ENGLISH =
  `above actually across against ago almost along already although always among amid anyone anything around away back behind below beside
  besides beyond cannot does doing done down during either else enough even ever every everyone everything few gets getting go goes going gone
  happens having hers herself however its itself just know least less let made makes making may mine mr mrs ms myself near need needs neither no nobody none
  nor not nothing off often once one ones onto others ours ourselves own per perhaps quite rather really say saying says see shall she so someone
  something soon takes theirs themselves thing things though throughout thus told toward towards two unless until upon us via vs want wants ways
  went when whether whom whose why will within without yes yet yours yourself`.split(/\s+/);
/** A language is among the texts if its list has this share of the words that are left. */
const MIN_SHARE = 0.08;

/** The stop words of the languages that some texts are in. `counts` has how often each of their words occurs. */
export async function stopWordsFor(counts: ReadonlyMap<string, number>): Promise<Set<string>> {
  const languages = Object.entries(await import('stopword')).filter(
    ([name, list]) => /^[a-z]/.test(name) && Array.isArray(list),
  );
  const lists = languages.map(
    ([name, list]) => new Set([...(list as string[]), ...(name === 'eng' ? MORE_ENGLISH : [])]),
  );
  const total = counts.values().reduce((sum, count) => sum + count, 0);
  for (let found = new Set<string>(); ;) {
    const gains = lists.map((list) =>
      list
        .difference(found)
        .values()
        .reduce((sum, word) => sum + (counts.get(word) ?? 0), 0),
    );
    const best = Math.max(...gains);
    // Headlines have few function words, so the first language needs fewer.
    if (!(best > (found.size > 0 ? MIN_SHARE : MIN_SHARE / 4) * total)) return found;
    found = found.union(lists[gains.indexOf(best)]);
  }
}
