export type Tokenizer = (text: string) => string[];

const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[a-z0-9]+/g;
// Joiners are part of words in Persian and the Indic scripts. The bound keeps the segmenter's cost linear.
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Join_Control}]{0,999}/gu;
const WITHOUT_SPACES =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

function segment(run: string): string[] {
  if (!WITHOUT_SPACES.test(run)) return [run];
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  return Array.from(segmenter.segment(run), (part) => part.segment);
}

/** Lower-case runs of letters and digits, in any script. Scripts written without spaces are cut by dictionary. */
export function tokenize(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const folded = text
    .replace(/[\u00ad™]/g, '')
    .normalize('NFKC')
    .toLowerCase();
  const runs = folded.match(WORD) ?? [];
  return WITHOUT_SPACES.test(folded) ? runs.flatMap(segment) : runs;
}
