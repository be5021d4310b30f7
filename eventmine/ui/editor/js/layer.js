// The review page lies over Streamlit's own, under its top bar. So it can be there before Streamlit has started.

import { html } from "../../../display/js/dom.js";

const THEME = [
  "--st-primary-color",
  "--st-link-color",
  "--st-background-color",
  "--st-secondary-background-color",
  "--st-text-color",
  "--st-border-color",
  "--st-font",
];
const CONNECTION = "data-test-connection-state";

export const isReviewAddress = () => location.pathname.endsWith("/review");

/**
 * Resolves once these sheets apply. The start page has them already.
 * @param {string[]} sheets
 */
export function loadStyles(sheets) {
  const missing = sheets.filter((sheet) => !document.querySelector(`link[href="${sheet}"]`));
  const load = (/** @type {string} */ href) =>
    new Promise((done) => document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done })));
  return Promise.all(missing.map(load));
}

export class Layer {
  /** The layer stays while this element does. @type {Element} */
  anchor = null;
  wasConnected = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.streamlit = document.getElementById("root");
    const changes = { subtree: true, childList: true, attributeFilter: [CONNECTION] };
    new MutationObserver(() => this.followStreamlit()).observe(this.streamlit, changes);
  }

  /**
   * True if it was not shown before.
   * @param {Element} anchor
   * @param {(variable: string) => string} theme gives the value of one of Streamlit's CSS variables
   */
  show(anchor, theme) {
    this.anchor = anchor;
    for (const variable of THEME) this.element.style.setProperty(variable, theme(variable));
    if (this.element.isConnected) return false;
    this.streamlit.after(this.element);
    return true;
  }

  followStreamlit() {
    if (!isReviewAddress() || !this.anchor?.isConnected) this.element.remove();

    const isConnected = Boolean(this.streamlit.querySelector(`[${CONNECTION}="CONNECTED"]`));
    this.wasConnected ||= isConnected;
    this.element.classList.toggle("rv-disconnected", this.wasConnected && !isConnected);
  }
}
