export interface InertHtml {
  /** A whole document, for a sandboxed frame. */
  page: string;
  /** Where each link leads, beside the words that it shows. */
  links: { text: string; target: string }[];
  /** The pictures and styles that a recipient's mail program may fetch. */
  remote: string[];
  /** What a recipient may see or run, and the preview leaves out. */
  leftOut: string[];
}

const KEPT = new Set(
  `a abbr address article aside b bdi bdo big blockquote body br caption center cite code col colgroup dd del div dl dt em
  figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li main mark nav ol p pre q s section small span
  strike strong style sub sup table tbody td tfoot th thead tr tt u ul wbr`.split(/\s+/),
);
const KEPT_ATTRIBUTES = new Set(
  `align alt bgcolor border cellpadding cellspacing class color colspan dir face height hidden id lang media rowspan size
  start style valign width`.split(/\s+/),
);
/** Their content is not text to read. Any other element that is not kept gives way to its children. */
const DROPPED_WHOLE = new Set(["script", "title", "template", "iframe", "noembed", "noframes"]);
const NAMED_ELEMENTS = "button, embed, fieldset, form, iframe, img, input, object, output, select, textarea";
const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
const STYLE_ADDRESS = /(?:url\(\s*["']?|@import\s*["'])(?!data:)([^"')\s]+)/gi;

const HEAD = `<!doctype html><meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>html{background:#fff;color:#111;font:15px/1.5 system-ui,sans-serif}body{margin:12px;overflow-wrap:anywhere}
img{max-width:100%}[data-link]{color:#0645ad;text-decoration:underline}</style>`;

/**
 * Copies a mail's HTML by a list of what is allowed. The frame's sandbox stops scripts and its policy stops fetches, but
 * neither stops a preconnect or a click on a link. It needs a browser, whose DOMParser runs and loads nothing.
 */
export function inertHtml(html: string): InertHtml {
  const source = new DOMParser().parseFromString(html, "text/html");
  // A named field stands in for its form's own properties, and a named picture for its document's.
  for (const named of Document.prototype.querySelectorAll.call(source, NAMED_ELEMENTS)) {
    for (const attribute of ["name", "id"]) Element.prototype.removeAttribute.call(named, attribute);
  }
  const links: InertHtml["links"] = [];
  const remote = new Set<string>();
  const leftOut = new Set<string>();

  function noteAddresses(element: Element): void {
    const { localName, textContent } = element;
    for (const { name, value } of element.attributes) {
      const isTarget = /^(?:(?:xlink:)?href|action|formaction)$/.test(name);
      const isSource = /^(?:src|srcset|background|poster|data)$/.test(name) || (isTarget && localName === "link");
      if (isSource && !/^data:/i.test(value)) remote.add(value);
      if (isTarget && !isSource)
        links.push({ text: textContent.trim().slice(0, 200) || `<${localName}>`, target: value });
    }
    const style = localName === "style" ? textContent : (element.getAttribute("style") ?? "");
    for (const [, address = ""] of style.matchAll(STYLE_ADDRESS)) remote.add(address);
  }

  function copy(node: Node): Node[] {
    if (node instanceof Text) return [node.cloneNode()];
    if (node instanceof Comment && /^\[if\b/i.test(node.data)) leftOut.add("parts for Outlook alone");
    if (!(node instanceof Element)) return [];
    const { localName: name, namespaceURI } = node;
    noteAddresses(node);
    const children = DROPPED_WHOLE.has(name) ? [] : [...node.childNodes].flatMap(copy);
    if (!KEPT.has(name) || namespaceURI !== HTML_NAMESPACE) {
      const isHarmless =
        name === "title" || (name === "meta" && !/refresh/i.test(node.getAttribute("http-equiv") ?? ""));
      if (!isHarmless && namespaceURI === HTML_NAMESPACE) leftOut.add(`<${name}>`);
      if (name === "svg" || name === "math") leftOut.add(`<${name}>`);
      return children;
    }
    const kept = source.createElement(name);
    for (const { name, value } of node.attributes) {
      if (KEPT_ATTRIBUTES.has(name) || (name === "src" && /^data:image\//i.test(value))) kept.setAttribute(name, value);
    }
    if (node.hasAttribute("href")) kept.setAttribute("data-link", "");
    for (const child of children) kept.append(child);
    return [kept];
  }

  const parts = [...source.querySelectorAll("head > *, html > :not(head)")].flatMap(copy);
  const markup = parts.map((part) => (part instanceof Element ? part.outerHTML : "")).join("");
  return { page: HEAD + markup, links, remote: [...remote], leftOut: [...leftOut] };
}

const SMALLEST_READABLE_PX = 4;

/** The text of a rendered preview that its styles remove, shrink or move off the page. A recipient still gets it. */
export function hiddenWords(preview: Document): string[] {
  const texts = preview.createTreeWalker(preview.body, NodeFilter.SHOW_TEXT);
  const range = preview.createRange();
  const hidden: string[] = [];
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const { parentElement: parent, textContent: text } = node;
    if (!parent || parent.localName === "style" || !text || !/[\p{L}\p{N}]/u.test(text)) continue;
    range.selectNodeContents(node);
    const { height, right, bottom } = range.getBoundingClientRect();
    const isOnPage = height >= SMALLEST_READABLE_PX && right > 0 && bottom > 0;
    if (!isOnPage || !parent.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      hidden.push(text.trim());
  }
  return hidden;
}
