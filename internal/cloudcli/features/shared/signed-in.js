// Asks the server as the user who is signed in to this tab.

function authorization() {
  return { Authorization: `Bearer ${localStorage.getItem("auth-token")}` };
}

/** @param {string} url */
export function fetchSignedIn(url) {
  return fetch(url, { headers: authorization() });
}

/** @param {string} url @param {object} body */
export function postSignedIn(url, body) {
  const headers = { ...authorization(), "Content-Type": "application/json" };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
}
