// Requests that give up when they are lost, and wait for as long as the server is working on them.

export const PATIENCE = 4000; // without any sign of life
const MOST_PATIENCE = 16_000;
const underWay = new Map(); // for each attempt, what to call on a sign of life

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-").slice(0, 40);
export const pause = (delay) => new Promise((resume) => setTimeout(resume, delay));

// For the next try. On a network that is only slow, the same limit would fail every time.
export const longer = (patience) => Math.min(patience * 2, MOST_PATIENCE);

// The stream's pings name the attempts that the server has and is still working on.
export function stillWorking(attempts) {
  for (const attempt of attempts) underWay.get(attempt)?.();
}

// A body is a form with files, or else is sent as JSON.
export async function request(path, body, { patience = PATIENCE, fragment = true } = {}) {
  const [attempt, control] = [newId(), new AbortController()];
  const files = body instanceof FormData;
  let timer;
  const alive = () => {
    clearTimeout(timer);
    // A hidden page has no stream, so its silence means nothing.
    timer = setTimeout(() => (document.hidden ? alive() : control.abort()), patience);
  };
  underWay.set(attempt, alive);
  alive();
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { ...(!files && { "Content-Type": "application/json" }), "X-Attempt": attempt, ...(fragment && { "X-Fragment": "yes" }) },
      body: files ? body : body && JSON.stringify(body),
      cache: "no-store", // or a retry would queue behind the lost request for the same address
      signal: control.signal,
    });
    if (response.status === 401) {
      location.reload();
      throw new Error("This link no longer works.");
    }
    const json = response.headers.get("Content-Type")?.includes("json");
    return { ok: response.ok, status: response.status, json, text: await read(response, alive) };
  } finally {
    clearTimeout(timer);
    underWay.delete(attempt);
  }
}

async function read(response, alive) {
  const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
  let text = "";
  while (reader) {
    alive();
    const { done, value } = await reader.read();
    if (done) break;
    text += decoder.decode(value, { stream: true });
  }
  return text;
}
