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
 */
async function reach(url, options) {
  const response = await fetch(url, options).catch(() => {
    options.signal?.throwIfAborted();
    throw new Error("The dashboard does not answer. Start it again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
const ask = async (url, options) => (await reach(url, options)).json();

/** @param {object | string} body A string is JSON already. */
const posting = body => ({ method: "POST", headers: { "Content-Type": "application/json" }, body: typeof body === "string" ? body : JSON.stringify(body) });

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export const get = (path, query) => ask(address(path, query), { signal: view.signal });

/**
 * @param {string} path
 * @param {object | string} body
 */
export const post = (path, body) => ask(address(path), posting(body));

/**
 * Posts a request whose answer is lines of JSON, and hears each in turn until there are no more.
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(line: any) => unknown} hear
 */
export async function stream(path, request, signal, hear) {
  const response = await reach(address(path), { ...posting(request), signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const text of lines) {
      signal.throwIfAborted();
      const line = JSON.parse(text);
      if (line.error) throw new Error(line.error);
      await hear(line);
    }
  }
}
