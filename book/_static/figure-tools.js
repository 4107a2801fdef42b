// Link, Enlarge and Save, under each figure. book/tools/site/anchors.py gives it its address.
document.addEventListener("DOMContentLoaded", () => {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const all = (selector, root) => [...root.querySelectorAll(selector)];
  const slidersOf = (figure) => all(".sliders input", figure);

  /** The figure's address, which also holds its sliders' positions once they are moved. */
  function address(figure) {
    const url = new URL(`${location.pathname}#${figure.id}`, location.href);
    const sliders = slidersOf(figure);
    if (figure.dataset.frames && sliders.some((slider) => slider.value !== slider.defaultValue)) {
      url.searchParams.set("at", sliders.map((slider) => slider.value).join("-"));
    }
    return url.href;
  }

  function followAddress(figure) {
    const at = new URLSearchParams(location.search).get("at")?.split("-");
    if (!at || location.hash !== `#${figure.id}`) return;
    slidersOf(figure).forEach((slider, i) => {
      slider.value = at[i] ?? slider.value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  async function copyAddress(figure, status) {
    history.replaceState(history.state, "", address(figure));
    try {
      await navigator.clipboard.writeText(location.href);
      status.textContent = tr("Link copied.");
    } catch {
      status.textContent = tr("The link is in the address bar.");
    }
  }

  /** The figure itself moves into a dialog, so it keeps its state and stays alive. */
  function enlarge(figure, button) {
    const gap = element("div");
    gap.style.height = `${figure.offsetHeight}px`;
    gap.style.margin = getComputedStyle(figure).margin;
    const dialog = element("dialog", { className: "enlarged", ariaLabel: nameOf(figure) });
    const close = element("button", { className: "close", textContent: tr("Close"), onclick: () => dialog.close() });
    figure.before(gap, dialog);
    dialog.append(close, figure);
    const panels = figure.querySelector(".panels"); // on a phone they now scroll
    panels?.setAttribute("tabindex", 0);
    dialog.addEventListener("close", () => {
      panels?.removeAttribute("tabindex");
      gap.replaceWith(figure);
      dialog.remove();
      document.documentElement.classList.remove("behind-figure");
      button.focus({ preventScroll: true });
    });
    document.documentElement.classList.add("behind-figure");
    dialog.showModal();
  }

  const DRAWN = `display visibility opacity fill fill-opacity stroke stroke-width stroke-dasharray
    stroke-linecap stroke-linejoin font-size font-weight text-anchor dominant-baseline transform`.split(/\s+/);

  /** A drawing as an image that needs no style sheet, in the light theme's colours. */
  function imageOf(svg) {
    const { dataset } = document.documentElement;
    const theme = dataset.theme;
    const copy = svg.cloneNode(true);
    const copies = all("*", copy);
    dataset.theme = "light";
    all("*", svg).forEach((node, i) => {
      const style = getComputedStyle(node);
      for (const name of DRAWN) {
        const value = style.getPropertyValue(name);
        if (name !== "transform" || value !== "none") copies[i].style.setProperty(name, value);
      }
    });
    dataset.theme = theme;
    const { width, height } = svg.viewBox.baseVal;
    copy.setAttribute("viewBox", `-10 -10 ${width + 20} ${height + 20}`); // with a margin
    for (const side of ["width", "height"]) copy.setAttribute(side, 800);
    copy.style.fontFamily = "sans-serif";
    const text = new XMLSerializer().serializeToString(copy);
    return element("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  }

  /** The panels side by side as one PNG, under a line that gives the settings. */
  async function picture(figure) {
    const panels = [...all(".panels img", figure), ...all(".t-panels > div > svg", figure).map(imageOf)];
    await Promise.all(panels.map((panel) => panel.decode()));
    const settings = all(".sliders label, .t-readout", figure)
      .map(({ firstElementChild: name, lastElementChild: value }) => `${name.innerText}: ${value.innerText}`)
      .join("     ");
    const top = settings ? 64 : 0;
    const canvas = element("canvas", {
      width: panels.reduce((sum, panel) => sum + panel.naturalWidth, 0),
      height: top + Math.max(...panels.map((panel) => panel.naturalHeight)),
    });
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    Object.assign(pen, { fillStyle: "#222", font: '30px "Source Sans 3", sans-serif', textAlign: "center" });
    pen.fillText(settings, canvas.width / 2, 44, canvas.width - 32);
    let left = 0;
    for (const panel of panels) {
      pen.drawImage(panel, left, top);
      left += panel.naturalWidth;
    }
    return canvas.toDataURL("image/png");
  }

  async function save(figure, status) {
    try {
      element("a", { href: await picture(figure), download: `${figure.id || "figure"}.png` }).click();
      status.textContent = "";
    } catch {
      // A page opened from a file may not read its own pictures.
      const links = all(".panels img", figure).map(({ src }, i) =>
        element("a", { href: src, target: "_blank", textContent: tr("panel {0}", i + 1) }),
      );
      status.replaceChildren(tr("Open and save:"), ...links.flatMap((link) => [" ", link]));
    }
  }

  const nameOf = (figure) =>
    figure.querySelector("figcaption :is(b, strong)")?.textContent.replace(/[.。]$/, "") ?? tr("the figure");

  function addTools(figure) {
    const status = element("span", { role: "status" });
    const name = nameOf(figure);
    const tool = (tag, textContent, ariaLabel, onclick) => element(tag, { textContent, ariaLabel, onclick });
    const link = tool("a", tr("Link"), tr("Link to {0}", name), (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      copyAddress(figure, status);
    });
    const larger = tool("button", tr("Enlarge"), tr("Enlarge {0}", name), () => enlarge(figure, larger));
    larger.className = "enlarge";
    const tools = element("div", { className: "figure-tools" });
    const keep = tool("button", tr("Save"), tr("Save {0}", name), () => save(figure, status));
    tools.append(status, ...(figure.id ? [link] : []), larger, keep);
    figure.querySelector("figcaption").append(tools);
    link.href = address(figure);
    figure.addEventListener("input", () => {
      link.href = address(figure);
      status.textContent = "";
    });
  }

  for (const figure of all("figure.explore[id], figure.touch[id]", document)) {
    addTools(figure);
    followAddress(figure);
  }
  document.addEventListener("figure-added", ({ target }) => addTools(target)); // by the reader's code
});
