import { isSecretParameter } from "./find.js";

/** `source` without passwords, tokens or signatures. An SSH user name stays, since it is part of the address. */
export function withoutCredentials(source: string): string {
  const parts = /^([a-z][a-z0-9+.-]*:\/\/)(?:([^/]*)@)?([^?#]*)(?:\?([^#]*))?/is.exec(source);
  if (!parts) return source;
  const [, scheme = "", userInfo, location = "", query] = parts;
  const user = userInfo && /ssh/i.test(scheme) ? `${userInfo.split(":")[0]}@` : "";
  const kept = query?.split("&").filter((pair) => !isSecretParameter(pair.split("=")[0] ?? ""));
  return `${scheme}${user}${location}${kept?.length ? `?${kept.join("&")}` : ""}`;
}

/** Another program's message, with the credentials taken out of every URL in it. */
export function redactUrls(message: string): string {
  return message.replace(/[a-z][a-z0-9+.-]*:\/\/[^\s'"]+/gi, withoutCredentials);
}
