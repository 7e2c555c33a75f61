// Milliseconds from a click on Compare to the frames that first show the new verdict, and then the whole page.
async (sentence) => {
  const find = (selector) => document.querySelector(selector);
  const matrix = () => find(".st-key-panel-matrix .hm image")?.getAttribute("href");
  const before = matrix();
  const hasVerdict = () => find(".st-key-panel-verdict .users-text")?.textContent === sentence;
  const isWhole = () =>
    ![undefined, null, before].includes(matrix()) &&
    find('[data-testid="stApp"]').dataset.testScriptState === "notRunning";

  const began = performance.now();
  const until = async (holds) => {
    while (!holds()) {
      if (performance.now() - began > 60_000) throw new Error(`Not drawn in a minute: ${sentence}`);
      await new Promise(requestAnimationFrame);
    }
    return performance.now() - began;
  };
  find(".st-key-compare-submit button").click();
  return [await until(hasVerdict), await until(isWhole)];
}
