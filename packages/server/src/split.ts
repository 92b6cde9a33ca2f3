// Which model a reader gets, and how an answer's id says so.
import { InputError } from '@newsloom/core';
import { hash } from 'node:crypto';

export const MAIN_ARM = 'main';

const digest = (value: unknown, length: number): string =>
  hash('sha256', JSON.stringify(value)).slice(0, length);

export class Split {
  /** The main arm first, and the others by name. */
  readonly arms: { name: string; share: number }[];
  /** Other arms or shares make another experiment. */
  private readonly id: string;

  /** `shares` are those of the arms beside the main one. Those without one divide what is left with it. */
  constructor(shares: Record<string, number | undefined>) {
    const names = Object.keys(shares).sort();
    const given = Object.values(shares).filter((share) => share !== undefined);
    const left = given.reduce((rest, share) => rest - share, 1);
    if (names.some((name) => name === MAIN_ARM || !/^[\w-]{1,40}$/.test(name)))
      throw new InputError(
        `An arm's name has up to 40 letters, digits and hyphens, and is not "${MAIN_ARM}".`,
      );
    if (!(left > 1e-9) || given.some((share) => !(share > 0)))
      throw new InputError("The arms' shares must be above 0, and add up to less than 1.");
    const even = left / (1 + names.length - given.length);
    this.arms = [
      { name: MAIN_ARM, share: even },
      ...names.map((name) => ({ name, share: shares[name] ?? even })),
    ];
    this.id = digest(this.arms, 6);
  }

  /** The same on every machine. A query without a reader gets the main arm. */
  armOf(reader: string | undefined): string {
    const { arms } = this;
    if (reader === undefined || arms.length === 1) return MAIN_ARM;
    let place = parseInt(digest([arms.map(({ name }) => name), reader], 12), 16) / 16 ** 12;
    return arms.find(({ share }) => (place -= share) < 0)?.name ?? MAIN_ARM;
  }

  /** `content` tells one answer from another. One that is for no reader belongs to no arm. */
  answerId(reader: string | undefined, content: unknown): string {
    const own = digest([reader, content], 20);
    return reader === undefined ? own : `${this.id}.${this.armOf(reader)}.${own}`;
  }

  /** Undefined for an answer from outside this experiment. */
  armOfAnswer(answer: string): string | undefined {
    const [id, arm] = answer.split('.');
    return id === this.id ? arm : undefined;
  }
}
