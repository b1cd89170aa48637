// Talks to the hub, and keeps the page's state in its address so that any view can be linked to.

export const param = (name) => new URLSearchParams(location.search).get(name) ?? "";

export function remember(values) {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(values)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  history.replaceState(null, "", `?${params}`);
}

export async function ask(name, params = {}) {
  const response = await fetch(`/console/api/${name}?${new URLSearchParams(params)}`).catch(() => {
    throw new Error("The hub does not answer.");
  });
  // The page itself leads through sign-in, and back to this view.
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

const SILENCE_LIMIT = 10_000;

/** Follows a fleet until `onLost`, or until the function that is returned is called. */
export function follow(fleet, { onOverview, onPulse, onLost }) {
  const source = new EventSource(`/console/api/overview?${new URLSearchParams({ fleet })}`);
  let watchdog;
  const stop = () => {
    clearTimeout(watchdog);
    source.close();
  };
  const lose = () => {
    stop();
    onLost();
  };
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_LIMIT);
  };
  source.onmessage = (event) => {
    heard();
    onOverview(JSON.parse(event.data));
  };
  source.addEventListener("pulse", () => {
    heard();
    onPulse();
  });
  source.onerror = lose;
  heard();
  return stop;
}
