/** Resolves at Ctrl-C or a polite kill. A second one ends the process at once. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => ['SIGINT', 'SIGTERM'].forEach((signal) => process.once(signal, resolve)));
}
