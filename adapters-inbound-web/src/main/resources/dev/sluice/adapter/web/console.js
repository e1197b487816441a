// Every page works without this. It shows times in the reader's zone, and keeps the part with the id "live" current.

const POLL_MS = 3000;
const clock = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = clock.format(new Date(time.dateTime));
    time.title = time.dateTime;
  }
}

// Unlike fetch, this gives a parsed page, so no text is ever made into markup here.
function poll(shown) {
  const request = new XMLHttpRequest();
  request.open("GET", location.href);
  request.responseType = "document";
  request.timeout = 10 * POLL_MS;
  request.onloadend = () => {
    const fresh = request.response?.getElementById("live");
    if (!fresh && request.status === 200) {
      // The session has ended.
      return location.reload();
    }
    const markup = fresh?.innerHTML ?? shown;
    document.getElementById("stale").hidden = Boolean(fresh);
    if (markup !== shown) {
      const focused = document.activeElement.id;
      document.title = request.response.title;
      document.getElementById("count").textContent = request.response.getElementById("count").textContent;
      document.getElementById("live").replaceWith(fresh);
      document.getElementById(focused)?.focus({ preventScroll: true });
      showLocalTimes();
    }
    setTimeout(poll, POLL_MS, markup);
  };
  request.send();
}

const live = document.getElementById("live");
if (live) {
  setTimeout(poll, POLL_MS, live.innerHTML);
}
showLocalTimes();
