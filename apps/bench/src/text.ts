/** Line breaks would end a row, and a terminal obeys other control characters. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');

/** A page shows this much of a title. */
export const TITLE_LENGTH = 200;
