const MOST_SPARE_BYTES = 2 ** 26;

/** The memory of the last store that was closed, until the garbage collector wants it. */
let spare: WeakRef<ArrayBuffer> | undefined;

/** Memory for one call's copies of its meshes. Used memory fills several times as fast as new. */
export class CopyStore {
  readonly #buffer: ArrayBuffer = spare?.deref() ?? new ArrayBuffer(0);
  #wanted = 0;

  constructor() {
    spare = undefined;
  }

  /** Words with any contents, which last until `close`. */
  take(length: number): Uint32Array<ArrayBuffer> {
    const offset = this.#wanted;
    this.#wanted += 4 * length;
    return this.#wanted <= this.#buffer.byteLength
      ? new Uint32Array(this.#buffer, offset, length)
      : new Uint32Array(length);
  }

  close(): void {
    const size = Math.min(this.#wanted, MOST_SPARE_BYTES);
    spare = new WeakRef(size > this.#buffer.byteLength ? new ArrayBuffer(size) : this.#buffer);
  }
}
