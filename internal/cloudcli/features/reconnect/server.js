// A tab asks for the frames after the highest number it has seen, while
// upstream numbers every run from 1.

/** More frames than a run can send in a millisecond, and few enough to stay a safe integer. */
const FRAMES_PER_MS = 1000;

/**
 * Starts a run's numbers at the time, which also holds across a restart of the server.
 * @param {number} upstreams @param {{provider: string}} run
 */
export function firstSeq(upstreams, { provider }) {
  return provider === "claude" ? Math.floor((performance.timeOrigin + performance.now()) * FRAMES_PER_MS) : upstreams;
}
