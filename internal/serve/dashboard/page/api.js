// Requests to the server, each with the token of the page's own address.

const token = new URLSearchParams(location.search).get("token") ?? "";
let view = new AbortController();

/** Ends the reading and polling of the view that is being left. */
export function leaveView() {
  view.abort();
  view = new AbortController();
}

/** The signal that is aborted when the present view is left. */
export const viewSignal = () => view.signal;

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export const address = (path, query) => `/api/${path}?${new URLSearchParams({ ...query, token })}`;

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The dashboard does not answer. Start it again, and open the address that it prints.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export const get = (path, query) => ask(address(path, query), { signal: view.signal });

/**
 * @param {string} path
 * @param {object | string} body A string is JSON already.
 */
export function post(path, body) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return ask(address(path), { method: "POST", headers: { "Content-Type": "application/json" }, body: text });
}
