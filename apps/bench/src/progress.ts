import type { Progress } from '@newsloom/core';
import { Presets, SingleBar } from 'cli-progress';
import { debuglog } from 'node:util';

/** With NODE_DEBUG=newsloom, the start of each stage is logged. */
const debug = debuglog('newsloom');

/** A stage gets a bar once it has run this long. */
const QUIET_MILLISECONDS = process.stderr.isTTY ? 300 : 3000;

/** Shows long stages on standard error: a live bar on a terminal, else a line now and then. */
class ProgressDisplay {
  /** What the stages belong to, such as a model. */
  subject: string = '';
  private stage?: { name: string; began: number; done: number; bar?: SingleBar };

  readonly update = ({ stage: name, done, total }: Progress): void => {
    if (this.stage?.name !== name || done < this.stage.done) {
      this.end();
      if (debug.enabled)
        debug(
          '%s at %s s, %d MB',
          name,
          process.uptime().toFixed(1),
          Math.round(process.memoryUsage.rss() / 2 ** 20),
        );
      this.stage = { name, began: performance.now(), done };
    }
    const { stage } = this;
    const elapsed = performance.now() - stage.began;
    stage.done = done;
    if (done >= total) return this.end();
    if (elapsed < QUIET_MILLISECONDS || done === 0) return;
    const payload = {
      label: `${this.subject} ${name}`.trim(),
      left: Math.ceil((elapsed * (total - done)) / done / 1000),
    };
    if (stage.bar) return stage.bar.update(done, payload);
    stage.bar = new SingleBar(
      {
        format: '{bar} {percentage}% {label}, {left} s left',
        barsize: 20,
        clearOnComplete: true,
        noTTYOutput: true,
        notTTYSchedule: 5000,
        linewrap: true,
      },
      Presets.shades_classic,
    );
    stage.bar.start(total, done, payload);
  };

  end(): void {
    this.stage?.bar?.stop();
    this.stage = undefined;
  }

  readonly say = (message: string): void => {
    this.end();
    console.error(message);
  };
}

export const progress = new ProgressDisplay();
