// Enter in a field of the Settings panel applies it, unless it is choosing from an open list.
document.addEventListener(
  "keydown",
  ({ key, target }) => {
    const isChoosing = target.getAttribute?.("aria-expanded") === "true" || target.hasAttribute?.("data-expanded");
    if (key === "Enter" && target.matches?.("#settings-form input") && !isChoosing) document.getElementById("apply").click();
  },
  true,
);
