// Make a page of the site ready to print.
async ([root, published, printed]) => {
  await window.MathJax?.startup?.promise;
  const article = document.querySelector("article.bd-article");
  for (const fold of article.querySelectorAll("details.fold")) fold.open = true;
  // Each formula has a hidden copy for screen readers, which is not printed but is slow to lay out.
  for (const copy of article.querySelectorAll("mjx-assistive-mml")) copy.remove();

  // Folded code is left out, unless the text mentions it or a function in it.
  const named = [...article.querySelectorAll("code.literal")].map((code) => code.textContent.split("(")[0]);
  for (const fold of article.querySelectorAll("details.hide")) {
    let before = fold.closest(".cell");
    let announced = false;
    while ((before = before.previousElementSibling) && !before.matches(".cell")) {
      announced ||= /\bfolded\b/.test(before.textContent);
    }
    const defined = [...fold.textContent.matchAll(/^def (\w+)/gm)].map((match) => match[1]);
    fold.open = announced || defined.some((name) => named.includes(name));
    fold.classList.toggle("printed", fold.open);
  }

  // No link may point at this machine's files. __init__.py turns "book:" links into jumps.
  for (const link of document.querySelectorAll("a[href]")) {
    if (!link.href.startsWith(root)) continue;
    const path = link.href.slice(root.length);
    const [file, anchor = ""] = path.split("#");
    const name = file.replace(/\.html$/, "");
    if (printed.includes(name)) link.href = `book:${name}#${anchor}`;
    else if (published) link.href = published + path;
    else link.removeAttribute("href");
  }

  // Chromium records where an anchor lands only if a link in the page points at it.
  const marks = document.createElement("div");
  for (const { id } of article.querySelectorAll("[id]")) {
    marks.append(Object.assign(document.createElement("a"), { href: `#${id}` }));
  }
  article.prepend(marks);
}
