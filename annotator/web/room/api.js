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
}

export async function call(path, body, options = {}) {
  const request = { signal: AbortSignal.timeout(PATIENCE_MS), cache: "no-store", ...options };
  if (body) {
    request.method = "POST";
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify(body);
  }
  let response, reply;
  try {
    response = await fetch(`/api/v1${path}`, request);
    reply = await response.json();
  } catch {
    throw new Failure(0, "");
  }
  if (!response.ok) throw new Failure(response.status, reply.detail);
  return reply;
}
