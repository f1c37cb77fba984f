// Requests to the server.

export class ApiError extends Error {
  /** `status` is 0 where no answer came. */
  constructor(status, answer) {
    super(answer.detail);
    this.status = status;
    this.answer = answer;
  }
}

export async function request(method, url, body) {
  const asJson = body && !(body instanceof FormData);
  const content = asJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(url, { method, ...content }).catch(() => {
    throw new ApiError(0, { detail: "The server does not answer. Is hwr serve still running?" });
  });
  const answer = await response.json().catch(() => {
    throw new ApiError(response.ok ? 0 : response.status, { detail: "The server failed; its terminal says why." });
  });
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

export const get = (url) => request("GET", url);

export function upload(url, file) {
  const body = new FormData();
  body.append("file", file);
  return request("POST", url, body);
}

export const batchUrl = (id) => `api/batches/${id}`;
export const pageUrl = (page) => `${batchUrl(page.batch)}/pages/${page.number}`;

/** What the server offers: its profiles and formats, and the confidence below which a word is doubtful. */
export const service = await get("api/service");
