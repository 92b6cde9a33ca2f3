import { expect, test } from 'vitest';
import { TopicModel } from '../src';

/** Each list of texts is a topic. */
async function described(...topics) {
  const labels = Int32Array.from(topics.flatMap((texts, topic) => texts.map(() => topic)));
  const vectors = Array.from(labels, (topic, row) => [Number(topic === 0), Number(topic === 1), row / 1000]);
  const model = await TopicModel.fit(vectors, {
    reducer: async (given) => given,
    clusterer: async () => labels,
  });
  return model.describe(topics.flat(), { count: 3 });
}

test('topics get phrases, and no stop words, numbers, contractions or near repeats', async () => {
  expect(
    await described(
      [
        "Why you don't want these 10 storms in New Orleans",
        'The storm is back: New Orleans floods',
        "New Orleans's storm, and how to flee the floods",
        '10 ways your storm floods',
      ],
      [
        'Your credit card, and the debt on it',
        "You can't pay a credit card debt with 10 loans",
        'How to get loans for your credit card',
      ],
    ),
  ).toEqual([
    ['new orleans', 'storm', 'floods'],
    ['credit card', 'debt', 'loans'],
  ]);
});

test.each([
  [
    ['Færgen er ikke til at stoppe', 'Det er en færge, og den sejler', 'Færgen sejler, men ikke til Ærø'],
    'færgen',
    /^(er|ikke|til|færge)$/,
  ],
  [['东京的股市上涨了', '股市在今天上涨', '我们的股市也下跌了'], '股市', /^(的|了|在|我们)$/],
  [
    ['台風が沖縄に接近しています', '台風の被害について', '沖縄で台風に警戒してください'],
    '台風',
    /^\p{sc=Hiragana}+$/u,
  ],
])('the language is found by itself: %j', async (texts, first, filler) => {
  const [words] = await described(texts, ['xylophone', 'xylophone music']);
  expect([words[0], words.filter((word) => filler.test(word))]).toEqual([first, []]);
});
