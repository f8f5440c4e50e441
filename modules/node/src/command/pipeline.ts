import type {DecomposeOptions, Decomposition, Mesh} from '../../../decomposition/src/index.js';
import type {Request} from './arguments.js';
import type {Contents} from './file-tasks.js';
import {chooseThreadCount, type FileThreads, startFileThreads} from './file-threads.js';
import {tryStat} from './find-meshes.js';
import {getCause} from './messages.js';
import type {Job, Plan} from './plan.js';
import {count, describeChanges, Report, summarize} from './report.js';
import type {Terminal} from './terminal.js';
import {writeOutputs} from './write-outputs.js';

type Result = PromiseSettledResult<Decomposition>;

/** `decomposeBatch`, on a device. */
export type Decomposer = (meshes: Mesh[], options: DecomposeOptions) => Promise<Result[]>;

type Loaded = {job: Job} & Contents;

/** A batch is full at either. At most three are in memory: being read, decomposed and written. */
const BATCH_FILES = 128;
const BATCH_TRIANGLES = 1_500_000;
/** Enough to hide the wait for the disk, and few enough that their texts stay small. */
const WRITES_AT_ONCE = 8;

const countTriangles = (batch: Loaded[]): number =>
  batch.reduce((sum, {file}) => sum + file.indices.length / 3, 0);

/** Takes meshes from files to files. A fault in one costs a line, and the rest go on. */
export class Pipeline {
  readonly #report: Report;
  readonly #jobs: Job[] = [];
  /** The jobs from `#nextJob` on that are already being read, in order. */
  readonly #reading: Promise<PromiseSettledResult<Contents>[]>[] = [];
  #threads!: FileThreads;
  #nextJob = 0;
  #written = 0;

  constructor(
    readonly request: Request,
    readonly plan: Plan,
    readonly terminal: Terminal
  ) {
    this.#report = new Report(plan.report, request.skipExisting);
    for (const job of plan.jobs) {
      const isDone =
        request.skipExisting && tryStat(job.output) && (!job.preview || tryStat(job.preview));
      if (isDone) this.#report.add(job, {status: 'existing'});
      else this.#jobs.push(job);
    }
  }

  /** Whether every mesh has its output. It rejects only if the device or the report fails. */
  async run(
    decompose: Decomposer,
    threads = chooseThreadCount(this.#jobs.length)
  ): Promise<boolean> {
    this.#threads = startFileThreads(threads);
    try {
      return await this.#runBatches(decompose);
    } finally {
      await this.#threads.close();
    }
  }

  async #runBatches(decompose: Decomposer): Promise<boolean> {
    const {terminal, plan} = this;
    const total = this.#jobs.length;
    let writing: Promise<void> | undefined;
    let done = 0;
    let batch = await this.#readBatch();
    while (batch.length || writing) {
      const [first, last] = [done, this.#nextJob];
      const steps = [
        this.#decompose(batch, decompose, share =>
          terminal.showProgress(first + share * (last - first), total)
        ),
        this.#readBatch(),
        writing
      ] as const;
      // What is already being written is finished, even if the device has failed.
      await Promise.allSettled(steps);
      const [write, next] = await Promise.all(steps);
      [writing, batch, done] = [write?.(), next, last];
    }
    terminal.hideProgress();
    const skipped = plan.jobs.length - total;
    if (plan.jobs.length !== 1 || skipped) {
      const rest = skipped ? `, ${skipped} skipped` : '';
      terminal.print(`${this.#written} of ${count(total, 'mesh', 'meshes')} written${rest}`);
    }
    return this.#written === total;
  }

  async #readBatch(): Promise<Loaded[]> {
    const batch: Loaded[] = [];
    while (
      this.#nextJob < this.#jobs.length &&
      batch.length < BATCH_FILES &&
      countTriangles(batch) < BATCH_TRIANGLES
    ) {
      const ahead = this.#jobs.slice(this.#nextJob, this.#nextJob + this.#threads.width);
      for (const {input} of ahead.slice(this.#reading.length)) {
        this.#reading.push(Promise.allSettled([this.#threads.load(input, this.request.perObject)]));
      }
      const [result] = await this.#reading[0];
      this.#reading.shift();
      const job = this.#jobs[this.#nextJob++];
      if (result.status === 'fulfilled') batch.push({job, ...result.value});
      else this.#fail(job, result.reason);
    }
    return batch;
  }

  /** Gives the step that writes the batch. */
  async #decompose(
    batch: Loaded[],
    decompose: Decomposer,
    onProgress: (share: number) => void
  ): Promise<(() => Promise<void>) | undefined> {
    if (batch.length === 0) return undefined;
    onProgress(0);
    const start = performance.now();
    const meshes = batch.flatMap(loaded => loaded.meshes);
    const measureSolid = this.plan.format.hasSolid ?? false;
    const results = await decompose(meshes, {...this.request.options, measureSolid, onProgress});
    const secondsEach = (performance.now() - start) / 1000 / countTriangles(batch);
    return async () => {
      for (let at = 0; at < batch.length; at += WRITES_AT_ONCE) {
        const writes = batch.slice(at, at + WRITES_AT_ONCE).map(loaded => {
          const own = results.splice(0, loaded.meshes.length);
          return this.#write(loaded, own, secondsEach * countTriangles([loaded])).catch(error =>
            this.#fail(loaded.job, error)
          );
        });
        await Promise.all(writes);
      }
    };
  }

  async #write({job, file, meshes}: Loaded, results: Result[], seconds: number): Promise<void> {
    const {request, terminal} = this;
    const objects = results.map((result, index) => {
      const {name, transform} = meshes[index];
      if (result.status === 'fulfilled') return {name, transform, ...result.value};
      const place = request.perObject ? `object ${JSON.stringify(name)}: ` : '';
      throw new Error(place + getCause(result.reason));
    });
    const outputs = await this.#threads.render(job, objects, {
      format: this.plan.format.name,
      density: request.density,
      file: job.preview ? file : undefined
    });
    const summary = summarize(objects, seconds);
    await writeOutputs(outputs, () => {
      this.#report.add(job, {status: 'ok', ...summary});
      this.#written++;
      for (const warning of summary.warnings) terminal.warn(`${job.input}: warning: ${warning}`);
      const hulls = `${count(summary.hulls, 'hull')}, concavity ${summary.concavity.toFixed(4)}`;
      const changes = describeChanges(summary);
      const line = `${job.input}: ${hulls}, ${seconds.toFixed(3)} s -> ${job.output}`;
      terminal.print(changes ? `${line} (${changes})` : line);
    });
  }

  #fail(job: Job, error: unknown): void {
    const cause = getCause(error);
    this.terminal.warn(`${job.input}: ${cause}`);
    this.#report.add(job, {status: 'failed', cause});
  }
}
