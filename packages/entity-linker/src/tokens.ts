export interface Token {
  /** In lower case, and without accents. */
  key: string;
  start: number;
  end: number;
  shape: 'lower' | 'capitalised' | 'capitals';
}

/** Scripts without spaces get a token for each character, so that a name can be found inside a run. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}])+/gu;
const ASCII_WORD = /[A-Za-z0-9]+/g;
const NOT_ASCII = /[^\0-\x7f]/;
/** Letters whose stroke is no separate mark. */
const PLAIN: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ß: 'ss', æ: 'ae', œ: 'oe', ı: 'i' };

function fold(lower: string): string {
  return lower
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[øłđßæœı]/g, (letter) => PLAIN[letter]);
}

/** A possessive's s is a token of its own, so the name before it is found. A word without case counts as capitalised. */
export function tokensOf(text: string): Token[] {
  const isAscii = !NOT_ASCII.test(text);
  const pattern = isAscii ? ASCII_WORD : WORD;
  const tokens: Token[] = [];
  for (let match; (match = pattern.exec(text));) {
    const [word] = match;
    const [lower, upper] = [word.toLowerCase(), word.toUpperCase()];
    const shape =
      word === lower && word !== upper
        ? 'lower'
        : word.length > 1 && word === upper && word !== lower
          ? 'capitals'
          : 'capitalised';
    tokens.push({ key: isAscii ? lower : fold(lower), start: match.index, end: pattern.lastIndex, shape });
  }
  return tokens;
}

/** Whether a text's capitals mark names, as in a sentence. In a Title Case Headline, they mark nothing. */
export function isSentenceCase(tokens: Token[]): boolean {
  let [long, lower] = [0, 0];
  for (let index = 1; index < tokens.length; index++) {
    if (tokens[index].key.length < 4) continue;
    long++;
    if (tokens[index].shape === 'lower') lower++;
  }
  return lower > 0 && 4 * lower >= long;
}

/** Whether a capital here could be only that of a sentence or a quotation. */
export function startsSentence(text: string, tokens: Token[], index: number): boolean {
  return index === 0 || /[.!?:|]|\s['"‘“]/.test(text.slice(tokens[index - 1].end, tokens[index].start));
}
