// Calls to the app's own API, on the login cookie.

const PATIENCE_MS = 15000;

/** `status` is 0 when no answer came. */
export class Failure extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }

  /** The login has ended, or now belongs to someone who may not do this. */
  get lockedOut() {
    return this.status === 401 || this.status === 403;
  }

  /** The request itself is at fault, so sending it again cannot help. */
  get malformed() {
    return [400, 413, 422].includes(this.status);
  }
}

export async function call(path, body, options = {}) {
  const request = { signal: AbortSignal.timeout(PATIENCE_MS), cache: "no-store", ...options };
  if (body) {
    request.method = "POST";
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify(body);
  }
  const response = await fetch(`/api/v1${path}`, request).catch(() => null);
  const reply = await response?.json().catch(() => null);
  // A reply that was cut off, or a proxy's own, means that the server was not reached.
  if (!response || (!reply && (response.ok || response.status > 501))) throw new Failure(0, "");
  if (!response.ok) throw new Failure(response.status, reply?.detail ?? `HTTP ${response.status}`);
  return reply;
}
