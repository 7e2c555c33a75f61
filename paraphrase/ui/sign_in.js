// When this browser signs out, or its user is removed or changed, load the page again: the server then says why.
window.signInWatch ??= setInterval(async () => {
  const answer = await fetch("/signed-in").catch(() => null);
  if (!answer || (!answer.ok && answer.status !== 401)) return;
  const user = answer.ok ? await answer.text() : "nobody";
  window.signedInAs ??= user;
  if (!answer.ok || user !== window.signedInAs) {
    clearInterval(window.signInWatch);
    location.reload();
  }
}, 1500);
