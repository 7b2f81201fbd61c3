// Keep the keyboard's place when the button that was pressed is redrawn or goes away.
(() => {
  let pressed = null;

  const isShown = (element) => element.checkVisibility?.() ?? element.offsetParent !== null;

  // The same choice if it is still offered, or else the card that now shows its result.
  const successor = ({ change, card }) => {
    const same = [...(card?.querySelectorAll("[data-set]") ?? [])].find((each) => each.dataset.set === change && isShown(each));
    return same ?? [card, document.getElementById("panel"), document.getElementById("page")].find((each) => each?.isConnected && isShown(each));
  };

  const restore = () => {
    if (!pressed || (pressed.button.isConnected && isShown(pressed.button))) return;
    const lost = [document.body, pressed.button].includes(document.activeElement);
    const next = lost && successor(pressed);
    pressed = null;
    if (!next) return;
    if (!next.matches("button")) next.tabIndex = -1;
    next.focus();
  };

  // A click that the keyboard made has no detail.
  addEventListener(
    "click",
    ({ target, detail }) => {
      const button = detail === 0 && target.closest?.("#page [data-set]");
      pressed = button ? { button, change: button.dataset.set, card: button.closest(".card") } : null;
    },
    true,
  );
  new MutationObserver(restore).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["hidden"] });
})();
