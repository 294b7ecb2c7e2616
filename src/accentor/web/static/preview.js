// Plays sentences back to back as they arrive, before the whole result is there.

export class Preview {
  #context = new AudioContext();
  #end = 0;  // on the context's clock
  #queued = 0;  // seconds

  async add(wav) {
    const buffer = await this.#context.decodeAudioData(wav.buffer);
    const source = new AudioBufferSourceNode(this.#context, {buffer});
    const start = Math.max(this.#end, this.#context.currentTime);
    source.connect(this.#context.destination);
    source.start(start);
    this.#end = start + buffer.duration;
    this.#queued += buffer.duration;
    performance.mark("sentence");
  }

  // Returns how many seconds were played.
  stop() {
    if (this.#context.state !== "closed") this.#context.close().catch(() => {});
    return this.#queued - Math.max(this.#end - this.#context.currentTime, 0);
  }
}
