// Streamlit follows a link in two steps: it pushes the new query onto the old page, and then pushes the new page.
// Back would lead to that first step, a page that nobody saw. So the second step takes its place.
export default () => {
  if (history.pushState.joinsSteps) return;
  const push = history.pushState.bind(history);
  let halfway = false;
  for (const type of ["pointerdown", "keydown", "popstate"]) addEventListener(type, () => (halfway = false), true);

  history.pushState = (state, unused, url) => {
    const next = new URL(url ?? location.href, location.href);
    const samePage = next.pathname === location.pathname;
    if (halfway && !samePage && next.search === location.search) history.replaceState(state, unused, url);
    else push(state, unused, url);
    halfway = samePage;
  };
  history.pushState.joinsSteps = true;
};
