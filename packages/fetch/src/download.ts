import { redactUrls, withoutCredentials } from "@ws/repo";
import { FetchError } from "./errors.js";
import { checkLimits } from "./limits.js";
import type { OpenOptions } from "./types.js";

/** The zip at `source`, or what the server sent instead (an error status, or a web page). */
export async function downloadZip(source: string, options: OpenOptions): Promise<Buffer | { instead: string }> {
  const abort = new AbortController();
  const silence = setTimeout(() => abort.abort(new Error("the server stopped answering")), options.timeoutMs ?? 60_000);
  let size = 0;
  try {
    const response = await request(new URL(source), abort.signal, options.env ?? process.env);
    if (!response.ok) return { instead: `HTTP ${response.status} ${response.statusText}`.trim() };
    const chunks: Uint8Array[] = [];
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      silence.refresh();
      chunks.push(chunk);
      checkLimits(0, (size += chunk.length));
    }
    const body = Buffer.concat(chunks);
    if (body.toString("latin1", 0, 2) === "PK") return body;
    return { instead: `${response.headers.get("content-type") ?? "something"} that is not a zip` };
  } catch (error) {
    if (error instanceof FetchError) throw error;
    const { message } = ((error as Error).cause ?? error) as Error;
    const why = size > 0 ? `it was cut off after ${size} bytes (${message})` : message || (error as Error).message;
    throw new FetchError("fetch-failed", `Cannot download ${withoutCredentials(source)}: ${redactUrls(why)}.`);
  } finally {
    clearTimeout(silence);
    abort.abort();
  }
}

/** `fetch` rejects a URL with credentials. As a header, they are also dropped on a redirect to another origin. */
async function request(url: URL, signal: AbortSignal, env: NodeJS.ProcessEnv): Promise<Response> {
  const headers: Record<string, string> = {};
  if (url.username || url.password) {
    const pair = decodeURIComponent(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(pair).toString("base64")}`;
    url.username = url.password = "";
  }
  const setting = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const proxy = (name: string): string => (setting(name) || setting("all_proxy")).replace(/^(?!\w+:\/\/|$)/, "http://");
  const [httpProxy, httpsProxy] = [proxy("http_proxy"), proxy("https_proxy")];
  if (!httpProxy && !httpsProxy) return fetch(url, { headers, signal });
  // Node's own `fetch` takes no notice of a proxy.
  const undici = (await import("undici")).default as unknown as typeof import("undici");
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy: setting("no_proxy"),
    proxyTunnel: false,
  });
  signal.addEventListener("abort", () => void dispatcher.destroy());
  return undici.fetch(url, { headers, signal, dispatcher });
}
