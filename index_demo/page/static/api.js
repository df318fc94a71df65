// Calls the server. A failure has the server's `code`, or "offline" if there was no answer.
import { queryString } from "./address.js";

export async function api(name, state) {
  const response = await fetch(`api/${name}${queryString(state)}`).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  // A proxy or the web server itself answers without a code.
  const ofStatus = { 414: "query_too_long", 431: "query_too_long", 502: "offline", 504: "offline" }[response?.status];
  throw Object.assign(new Error(body?.error), { code: body?.code ?? ofStatus ?? (response ? "internal" : "offline") });
}
