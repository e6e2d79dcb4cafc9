// Upstream parses all of a reply's finished paragraphs again whenever one more is finished,
// which freezes the page during a long reply. Here each addition is drawn once, by itself.

/**
 * @param {Upstream.Element} element upstream's markdown for the finished part, which ends between two blocks
 * @param {boolean} isStreaming
 * @param {Upstream.React} React
 */
export function inPieces(element, isStreaming, React) {
  return isStreaming ? React.createElement(Pieces, { element, React }) : element;
}

/** @param {{element: Upstream.Element<{children: string}>, React: Upstream.React}} props */
function Pieces({ element, React }) {
  const text = element.props.children;
  /** Where the finished part has ended so far. It can shrink, as when a list follows. @type {{current: number[]}} */
  const ends = React.useRef([]);
  ends.current = [...ends.current.filter((end) => end < text.length), text.length];
  return ends.current.map((end, index) =>
    React.cloneElement(element, { key: end }, text.slice(ends.current[index - 1] ?? 0, end)),
  );
}
