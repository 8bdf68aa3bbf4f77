// Talking to the service. Addresses are relative, so the console also works under a proxy's path prefix.

const STORED_KEY = "paraph-key";

export class ApiError extends Error {
  constructor(message, code, status) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** The key lasts as long as the browser tab. */
class Session extends EventTarget {
  identity = null;
  catalog = null;
  refusal = null;

  get key() {
    return sessionStorage.getItem(STORED_KEY);
  }

  offer(key) {
    sessionStorage.setItem(STORED_KEY, key);
    this.identity = null;
  }

  /** Who the stored key belongs to, or null if there is no valid one. */
  async restore() {
    if (this.key && !this.identity) {
      const identity = await api.get("me");
      this.catalog = await api.get("models");
      this.identity = identity;
    }
    return this.identity;
  }

  end(refusal = null) {
    sessionStorage.removeItem(STORED_KEY);
    this.identity = null;
    this.refusal = refusal;
    this.dispatchEvent(new Event("end"));
  }

  may(scope) {
    return this.identity.scopes.some((held) => held === scope || held === "admin");
  }

  get seesSignatures() {
    return this.may("review") || this.may("synthesize");
  }
}

export const session = new Session();

/** A template tag that escapes each value as one path segment. */
export const path = (texts, ...values) => String.raw({ raw: texts }, ...values.map(encodeURIComponent));

async function send(method, address, { query = {}, form, signal, idempotencyKey } = {}) {
  const parameters = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""));
  const headers = { Authorization: `Bearer ${session.key?.replace(/[^ -~]/g, "?")}` };
  if (idempotencyKey) headers["Idempotency-Key"] = idempotencyKey;
  let response;
  try {
    response = await fetch(`${address}?${parameters}`, { method, headers, body: form, signal });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new ApiError("The service does not answer. Check that it is running.", "unreachable");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  if (response.status === 401 && session.key) session.end("The service does not accept that key.");
  throw new ApiError(problem.detail ?? `The service answered ${response.status}.`, problem.code, response.status);
}

export const api = {
  get: async (address, options) => (await send("GET", address, options)).json(),
  post: async (address, options) => (await send("POST", address, options)).json(),
  blob: async (address, options) => (await send("GET", address, options)).blob(),
  delete: (address) => send("DELETE", address),
};

/** Multipart from [name, value] pairs. */
export function formOf(...fields) {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  return form;
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const isActive = (job) => job.status === "queued" || job.status === "running";
