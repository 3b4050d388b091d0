// Makes elements. Text is always text, and HTML from the engine is rebuilt from a short list of harmless parts,
// since a rule that runs there can make it send anything.
const SVG = "http://www.w3.org/2000/svg";
const TAGS = new Set(
  `a caption code dd div dl dt figcaption figure footer h1 h2 h3 header li main nav ol p pre section span strong
   table tbody td th thead tr ul svg path`.split(/\s+/),
);
const ATTRIBUTES = new Set("class title role aria-label aria-hidden d viewBox preserveAspectRatio".split(" "));
const PROPORTIONS = /^((left|right|width|height): [\d.]+%;? ?)+$/;
const OUR_CLASSES = /\b(pane|working|stale|editor|top|split|asking|primary|held)\b/;

export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child));
  return element;
}

// With `isPage`, links within it are kept too.
export function rebuilt(html, isPage = false) {
  const fragment = new DocumentFragment();
  const template = el("template", { innerHTML: String(html) });
  copyInto(fragment, isPage ? [template.content.querySelector("main")] : template.content.childNodes, isPage);
  return fragment;
}

function copyInto(parent, nodes, isPage) {
  for (const node of nodes) {
    if (node?.nodeType === Node.TEXT_NODE) parent.append(node.data);
    if (!TAGS.has(node?.localName)) continue;
    const name = node.localName;
    const copy = name === "svg" || name === "path" ? document.createElementNS(SVG, name) : el(name);
    for (const attribute of node.attributes) {
      if (isHarmless(attribute, isPage)) copy.setAttribute(attribute.name, attribute.value);
    }
    copyInto(copy, node.childNodes, isPage);
    parent.append(copy);
  }
}

function isHarmless({ name, value }, isPage) {
  if (name === "style") return PROPORTIONS.test(value);
  if (name === "class") return !OUR_CLASSES.test(value);
  if (name === "href") return isPage && /^#\w+$/.test(value);
  return ATTRIBUTES.has(name) || (isPage && name === "id");
}

export function button(label, onclick, kind = "") {
  return el(`button${kind}`, { type: "button", onclick }, label);
}

// Each option is a value and its words.
export function menu(options, value, onchange) {
  const select = el("select", {}, options.map(([each, words]) => el("option", { value: each }, words)));
  if (!options.some(([each]) => each === value)) select.append(el("option", { value }, value || "none"));
  return Object.assign(select, { value, onchange: () => onchange(select.value) });
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
