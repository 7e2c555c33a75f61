// Milliseconds from a click on Compare to the frame in which the new sentence and matrix are drawn and the run is over.
async (sentence) => {
  const find = (selector) => document.querySelector(selector);
  const matrix = () => find(".st-key-panel-matrix .hm image")?.getAttribute("href");
  const before = matrix();
  const isDrawn = () =>
    find(".st-key-panel-sentences .users-text")?.textContent === sentence &&
    ![undefined, null, before].includes(matrix()) &&
    find('[data-testid="stApp"]').dataset.testScriptState === "notRunning";

  const began = performance.now();
  find('[data-testid="stFormSubmitButton"] button').click();
  while (!isDrawn()) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}
