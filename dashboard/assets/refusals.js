// Streamlit words a failed upload as "AxiosError" and a status code. This puts the server's own reason there.
(() => {
  if (window.leafwatchExplaining) return;
  window.leafwatchExplaining = true;
  const reasons = new Map();
  const explain = new MutationObserver(() => {
    for (const chip of document.querySelectorAll("[data-testid=stFileChip][aria-invalid]")) {
      const words = chip.querySelector("[role=alert]").lastChild;
      const reason = reasons.get(chip.querySelector("[data-testid=stFileChipName]").title);
      if (reason && words.data.includes("AxiosError")) words.data = reason;
    }
  });
  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    const file = body instanceof FormData && [...body.values()].find((part) => part instanceof File);
    this.addEventListener("loadend", () => {
      if (!file || this.status === 204) return;
      const refused = [413, 429].includes(this.status);
      reasons.set(file.name, refused ? this.responseText : "It did not arrive; check the connection and add it again.");
      explain.observe(document.body, { childList: true, subtree: true });
    });
    send.call(this, body);
  };
})();
