// Reloads the tab once its person has signed out, been removed or changed role. The server has cut it off already.
function watch(stamp) {
  if (window.leafwatchWatching) return;
  window.leafwatchWatching = true;
  const check = () =>
    fetch("who")
      .then(async (answer) => {
        const now = await answer.text();
        if (answer.ok && now.length === stamp.length && now !== stamp) location.reload();
      })
      .catch(() => {});
  setInterval(check, 3000);
  document.addEventListener("visibilitychange", check);
}
