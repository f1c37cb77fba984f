// Requests to the server.

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");

/** The server keeps a history for each browser, so that nobody undoes a colleague's work. */
const author = (localStorage.author ??= newId());

export class ApiError extends Error {
  /** `status` is 0 where no answer came. */
  constructor(status, answer) {
    super(answer.detail);
    this.status = status;
    this.answer = answer;
  }
}

const silence = () => new ApiError(0, { detail: "The server does not answer. Is hwr serve still running?" });

/** The response, if it is a success. Changes with the same `step` are undone together. */
export async function send(method, url, body, step = newId()) {
  const headers = { "Hwr-Author": author, "Hwr-Step": step };
  const asJson = body && !(body instanceof FormData);
  if (asJson) headers["Content-Type"] = "application/json";
  const response = await fetch(url, { method, headers, body: asJson ? JSON.stringify(body) : body }).catch(() => {
    throw silence();
  });
  if (response.ok) return response;
  const { status, statusText } = response;
  const detail = status >= 500 ? "The server failed; its terminal says why." : `Refused: ${status} ${statusText}`;
  throw new ApiError(status, await response.json().catch(() => ({ detail })));
}

export async function request(...parts) {
  const response = await send(...parts);
  return response.status === 204 ? null : response.json().catch(() => Promise.reject(silence()));
}

export const get = (url, query) => request("GET", query ? `${url}?${new URLSearchParams(query)}` : url);

export async function upload(url, file) {
  // A file that cannot be opened fails just as a silent server does, so it is tried first.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Error("This computer cannot open the file.")));
  const body = new FormData();
  body.append("file", file, file.name);
  return request("POST", url, body);
}

export const batchUrl = (id) => `api/batches/${id}`;
export const pageUrl = (page) => `${batchUrl(page.batch)}/pages/${page.number}`;

/** It is also the line's key in the store, so a line of one batch can never be taken for another's. */
export const lineUrl = (line) => `${pageUrl(line.page)}/lines/${line.number}`;

/** What the server offers: its profiles and formats, and the confidence below which a word is doubtful. */
export const service = await get("api/service");
