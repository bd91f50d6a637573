/** Calls the API as the holder of `key`. */
export function apiAs(key: string, url: () => string) {
  return async (route: string, body?: unknown, at = url()) => {
    const response = await fetch(`${at}/api/v1/${route}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify(body),
    });
    return { code: response.status, ...(await response.json()) };
  };
}

export function mailConfig(smtpUrl: string, more = ""): string {
  return `gate:
  owner_addresses: [me@example.com]
  transports:
    email: { smtp: "${smtpUrl}", from: me@example.com }
${more}`;
}
