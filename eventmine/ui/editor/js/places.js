// Remembers in the browser where the curator was in the documents that they opened last.

const MOST = 200;

/**
 * @typedef {object} Place
 * @property {number} sentence the one at the top of the pane
 * @property {number} share how much of it has scrolled out of view
 * @property {number[]} [unfolded] the sections that were opened
 */

/**
 * @param {string} account
 * @returns {Map<string, Place>}
 */
const all = (account) => new Map(JSON.parse(localStorage.getItem(`eventmine-places:${account}`)) ?? []);

/**
 * @param {string} account
 * @param {string} name
 */
export const recall = (account, name) => all(account).get(name);

/**
 * @param {string} account
 * @param {string} name
 * @param {Place} place
 */
export function remember(account, name, place) {
  const others = [...all(account)].filter(([other]) => other !== name);
  localStorage.setItem(`eventmine-places:${account}`, JSON.stringify([...others, [name, place]].slice(-MOST)));
}
