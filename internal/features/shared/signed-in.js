/**
 * Asks the server as the user who is signed in to this tab.
 * @param {string} url
 */
export function fetchSignedIn(url) {
  return fetch(url, { headers: { Authorization: `Bearer ${localStorage.getItem("auth-token")}` } });
}
