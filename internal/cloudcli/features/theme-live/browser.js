// Gives an open page the stylesheets of the latest patch whenever it gets the focus, so an edit needs no reload.

/**
 * @param {Document} page
 * @returns {HTMLLinkElement[]}
 */
const sheetsOf = (page) => [...page.querySelectorAll("link")].filter(({ rel }) => rel === "stylesheet");

/** @param {Document} page */
const scriptOf = (page) => page.querySelector('script[type="module"][src]')?.getAttribute("src");

/** @param {HTMLLinkElement[]} sheets */
const addresses = (sheets) => sheets.map((sheet) => sheet.getAttribute("href")).join();

// Those that the app adds later are not the page's, and stay.
let linked = sheetsOf(document);

async function restyle() {
  const response = await fetch("/");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const sheets = sheetsOf(page);
  // Another script needs other styles than the one that is running.
  if (scriptOf(page) !== scriptOf(document) || addresses(sheets) === addresses(linked)) return;

  const outdated = linked;
  linked = sheets;
  outdated[outdated.length - 1].after(...sheets);
  await Promise.all(sheets.map(settled));
  for (const sheet of outdated) sheet.remove();
}

/** @param {HTMLLinkElement} sheet */
function settled(sheet) {
  return new Promise((resolve) => {
    sheet.onload = resolve;
    sheet.onerror = resolve;
  });
}

// While the server is away, the page keeps its look.
addEventListener("focus", () => restyle().catch(() => {}));
