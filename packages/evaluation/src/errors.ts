import { InputError, isInputError } from '@newsloom/core';

/** Runs `work`, and puts `place` before the message of any input error or JSON syntax error. */
export function prefixErrors<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof SyntaxError) throw new InputError(`${place}: expected JSON. ${error.message}`);
    throw isInputError(error) ? new InputError(`${place}: ${error.message}`) : error;
  }
}
