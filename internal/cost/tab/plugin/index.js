// The Cost tab. CloudCLI imports this from a blob URL, so it has to be one file.

const refreshEvery = 60_000;
const retryEvery = 3_000;
const staleMinutes = 30;
const appColours = ["background", "card", "foreground", "muted-foreground", "border", "primary"];

/** @type {WeakMap<HTMLElement, () => void>} */
const stoppers = new WeakMap();

/**
 * @param {HTMLElement} element
 * @param {{context: {theme: string}, onContextChange(listener: () => void): () => void}} api
 */
export function mount(element, api) {
  unmount(element);
  const status = document.createElement("p");
  status.setAttribute("role", "status");
  status.style.cssText = "padding:.4rem 1rem;font-size:12px;border-bottom:1px solid hsl(var(--border))";
  // The frame keeps the two stylesheets apart. It may run no script, and this module may reach into it.
  const frame = document.createElement("iframe");
  frame.title = "Cost report";
  frame.sandbox.add("allow-same-origin");
  frame.style.cssText = "flex:1;width:100%;min-height:0;border:0;visibility:hidden";
  const column = document.createElement("div");
  column.style.cssText = "display:flex;flex-direction:column;height:100%";
  column.append(status, frame);
  element.replaceChildren(column);

  const paint = () => followTheme(frame, api.context.theme);
  frame.addEventListener("load", () => {
    paint();
    frame.style.visibility = frame.srcdoc ? "" : "hidden";
  });
  // The app tells its plugins of a new theme before its own colours change.
  const themeWatch = new MutationObserver(paint);
  themeWatch.observe(document.documentElement, { attributeFilter: ["class"] });
  const stopListening = api.onContextChange(paint);
  const stopRefreshing = keepFresh(frame, status);
  stoppers.set(element, () => {
    stopRefreshing();
    stopListening();
    themeWatch.disconnect();
    column.remove();
  });
}

/** @param {HTMLElement} element */
export function unmount(element) {
  stoppers.get(element)?.();
  stoppers.delete(element);
}

/**
 * @param {HTMLIFrameElement} frame
 * @param {HTMLElement} status
 */
function keepFresh(frame, status) {
  const stopped = new AbortController();
  let timer = 0;
  let shown = { html: "", generated: Number.NaN };
  let clockOffset = 0; // the server's clock less the browser's

  async function refresh() {
    let problem = "";
    try {
      const response = await fetchPage();
      clockOffset = Date.parse(response.headers.get("Date") ?? "") - Date.now() || 0;
      const html = await response.text();
      if (html !== shown.html) shown = { html, generated: show(frame, html) };
    } catch (error) {
      problem = error instanceof Error ? error.message : String(error);
    }
    if (stopped.signal.aborted) return;
    const minutes = Math.floor((Date.now() + clockOffset - shown.generated) / 60_000);
    status.textContent = [shown.html && describeAge(minutes), problem].filter(Boolean).join(" ");
    const worrying = shown.html && (problem || minutes >= staleMinutes);
    status.style.color = worrying ? "#d97706" : "hsl(var(--muted-foreground))";
    clearTimeout(timer);
    timer = window.setTimeout(refresh, shown.html ? refreshEvery : retryEvery);
  }

  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal: stopped.signal });
  refresh();
  return () => {
    stopped.abort();
    clearTimeout(timer);
  };
}

async function fetchPage() {
  const response = await fetch("/api/plugins/cost/assets/cost.html", {
    headers: { Authorization: `Bearer ${localStorage.getItem("auth-token")}` },
    signal: AbortSignal.timeout(20_000),
  }).catch(() => Promise.reject(new Error("CloudCLI is not answering.")));
  if (response.status === 404) {
    throw new Error("There is no report yet. Run cloudcli-cost, with CLOUDCLI_COST_OUT unset, to write one.");
  }
  if (!response.ok) throw new Error(`The report could not be loaded (HTTP ${response.status}).`);
  return response;
}

/**
 * Swaps the content of a page that is already there, as loading it anew would scroll to the top.
 * @param {HTMLIFrameElement} frame
 * @param {string} html
 * @returns {number} when the report was written
 */
function show(frame, html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const generated = Date.parse(next.getElementById("generated")?.getAttribute("datetime") ?? "");
  const current = frame.contentDocument;
  if (current?.getElementById("generated")) {
    const top = current.documentElement.scrollTop;
    current.documentElement.replaceChildren(next.head, next.body);
    current.documentElement.scrollTop = top;
  } else {
    frame.srcdoc = html;
  }
  return generated;
}

/**
 * @param {HTMLIFrameElement} frame
 * @param {string} theme
 */
function followTheme(frame, theme) {
  const root = frame.contentDocument?.documentElement;
  if (!root) return;
  root.dataset.theme = theme;
  root.classList.add("framed");
  const app = getComputedStyle(document.body);
  root.style.setProperty("--app-font", app.fontFamily);
  for (const name of appColours) {
    const colour = `hsl(${app.getPropertyValue(`--${name}`)})`;
    root.style.setProperty(`--app-${name}`, CSS.supports("color", colour) ? colour : "");
  }
}

/** @param {number} minutes */
function describeAge(minutes) {
  if (Number.isNaN(minutes)) return "This report does not say how old it is.";
  if (minutes < 1) return "Updated just now.";
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < staleMinutes) return `Updated ${words.format(-minutes, "minute")}.`;
  let age = words.format(-minutes, "minute");
  if (minutes >= 120) age = words.format(-Math.floor(minutes / 60), "hour");
  if (minutes >= 48 * 60) age = words.format(-Math.floor(minutes / (24 * 60)), "day");
  return `Out of date: updated ${age}. Run cloudcli-cost to see why.`;
}
