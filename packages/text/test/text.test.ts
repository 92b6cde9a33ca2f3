import { expect, test } from 'vitest';
import { buildVocabulary, TfIdf, tokenize } from '../src';

test.each([
  ['Ferry fares rise 5%!', ['ferry', 'fares', 'rise', '5']],
  ['Blåbær på Ærø', ['blåbær', 'på', 'ærø']],
  ['Cafe\u0301 CAFÉ', ['café', 'café']],
  ['Новый мост, γέφυρα', ['новый', 'мост', 'γέφυρα']],
  ['नया पुल खुला', ['नया', 'पुल', 'खुला']],
  ['我们喜欢音乐', ['我们', '喜欢', '音乐']],
  ['東京で会議', ['東京', 'で', '会議']],
  ['— …', []],
])('tokenize %s', (text, tokens) => {
  expect(tokenize(text)).toEqual(tokens);
});

test('the vocabulary keeps frequent words, the most frequent first', async () => {
  const { words, counts, encoded } = await buildVocabulary(['a b b c', 'b a'], 2);
  expect([words.ids, [...counts], [...encoded.values]]).toEqual([
    ['b', 'a'],
    [3, 2],
    [1, 0, 0, 0, 1],
  ]);
});

test('TF-IDF, worked by hand', async () => {
  const model = await TfIdf.fit(['a b', 'a']);
  const { weights, offsets } = await model.transform(['b a a unseen', '']);
  const [a, b] = [2, 1 + Math.log(3 / 2)];
  expect([...weights]).toEqual([a, b].map((weight) => expect.closeTo(weight / Math.hypot(a, b), 6)));
  expect([...offsets]).toEqual([0, 2, 2]);
});
