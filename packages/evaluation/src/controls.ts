import type { Controls, Progress } from '@newsloom/core';

/** `model` and `seed` name the run that the stage belongs to. */
export interface RunProgress extends Progress {
  model: string;
  seed: number;
}

export interface ExperimentControls extends Omit<Controls, 'onProgress'> {
  /** Called as each stage of a run advances. */
  onProgress?: (progress: RunProgress) => void;
  /** Called with a line of text when a run ends, a folder is resumed, or the queue has news. */
  onMessage?: (message: string) => void;
}
