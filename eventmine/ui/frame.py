"""What surrounds every page: navigation, sign-in, the workspace, the curator's name, and failures."""

from dataclasses import dataclass
from functools import cache
from os.path import expanduser
from pathlib import Path
from typing import NoReturn

import streamlit as st

from eventmine.curation.queries.index import catch_up, count_stale
from eventmine.curation.store.curators import LONGEST_NAME, known_name
from eventmine.curation.team.independence import hidden_documents
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.resources import resource
from eventmine.ui.access import NAME_COOKIE, Team, is_lead, leads_only, remembered_name, require_lead, team
from eventmine.ui.editor.component import deliver_waiting_edits
from eventmine.ui.text import plain

_HERE = Path(__file__).parent
_JOIN_HISTORY_STEPS = (_HERE / "history.js").read_text("utf-8")

# Each page's address, which is also its file's name and its title. The first is the home page.
# They have no icons, so that all fit in the top bar of a window 1280 px wide.
_PAGES = (
    *("documents", "review"),
    *("statements", "search", "graph"),
    *("import", "team", "agreement", "retrain", "export", "settings"),
)

_INDEXED_UNNOTICED = 300  # documents; about a second

_REMEMBER = """export default ({ data }) => {
    document.cookie = `${data.cookie}=${encodeURIComponent(data.name)}; path=/; max-age=31536000; samesite=strict`;
}"""


@dataclass(frozen=True)
class Visit:
    """Who is looking at which workspace. `local` is false on a team's server."""

    workspace: Workspace
    curator: str
    local: bool

    @property
    def lead(self) -> bool:
        return is_lead(self.curator)

    def require_lead(self, action: str) -> None:
        """Call this in the code that does an action such as "delete documents", whatever its button looks like."""
        require_lead(self.curator, action)

    def unless_lead(self, action: str) -> str | None:
        """Why this visitor cannot do something, for a caption or a disabled button's help. None for a lead."""
        return None if self.lead else plain(leads_only(action))

    def hidden_documents(self) -> set[str]:
        """The names of the documents in which this visitor must not see other curators' reviews yet."""
        return set() if self.lead else hidden_documents(self.workspace, self.curator)

    def ask_path(self, label: str, placeholder: str) -> Path | None:
        """The one way in which a page takes a path. On a team's server it draws nothing and gives None."""
        if not self.local:
            return None
        # File managers put quotes around a copied path.
        typed = st.text_input(label, placeholder=placeholder).strip().strip("\"'")
        return Path(expanduser(typed)) if typed else None  # noqa: PTH111 (Path's own raises for an unknown ~user)


def enter() -> Visit:
    """Every page calls this first. It stops the page unless its user may see it."""
    if not st.session_state.get("framed"):
        st.error("Start EventMine with `eventmine app` or `streamlit run app.py`.")
        st.stop()
    settings = team()
    curator = _as_known(_signed_in(settings)) if settings else st.session_state["curator"]
    return Visit(workspace(), curator, settings is None)


@cache
def workspace() -> Workspace:
    return Workspace(None)


def show() -> None:
    """Draw the frame, then the page that the address names."""
    logo = str(_HERE / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(_HERE / "style.css")
    pages = [
        st.Page(
            resource(f"pages/{name}.py"),
            title=name.capitalize(),
            url_path="home" if name == "documents" else name,
            default=name == "documents",
        )
        for name in _PAGES
    ]
    # Streamlit serves the default page at / only.
    alias = st.Page(lambda: st.switch_page(pages[0]), title="Documents", url_path="documents", visibility="hidden")
    page = st.navigation([*pages, alias], position="top")
    st.set_page_config(page_title=f"{page.title} · EventMine")
    settings = team()
    curator = _as_known(_signed_in(settings)) if settings else _local_curator()
    with st.container(key="curator-corner"):
        if settings:
            _sign_out_menu(curator)
        else:
            _name_menu()
        deliver_waiting_edits(workspace(), curator)
        st.components.v2.component("join_history_steps", js=_JOIN_HISTORY_STEPS)(key="history-steps")
    st.session_state["framed"] = True
    with st.container(key="wide-page" if page.url_path == "review" else "page"):
        if page.url_path not in ("review", "import"):  # these go on while the index is behind
            _show_indexing()
        page.run()


def explain(error: Exception) -> bool:
    """Show a failure as a message. Streamlit has already written its traceback to the server's log."""
    if isinstance(error, EventMineError | OSError):
        st.error(plain(error), icon=":material/error:")
    else:
        st.error(
            "Something went wrong, and your saved work is safe. Reload the page to go on. "
            "The details are in the terminal where EventMine runs.",
            icon=":material/error:",
        )
    return True


def _show_indexing() -> None:
    """After an upgrade or a change to very many documents, a page would otherwise stay blank for minutes."""
    bar = st.empty()

    def show(stage: str, fraction: float) -> None:
        bar.progress(fraction, f"{stage}: {fraction:.0%}")

    if count_stale(workspace()) > _INDEXED_UNNOTICED:
        catch_up(workspace(), show)
        bar.empty()


def _as_known(curator: str) -> str:
    with workspace().reading() as connection:
        return known_name(connection, curator)


def _signed_in(settings: Team) -> str:
    signed_in = st.user.get("is_logged_in")
    curator = settings.admit(st.user) if signed_in else None
    if curator is None:
        _turn_away(bool(signed_in))
    return curator


def _turn_away(signed_in: bool) -> NoReturn:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=440):
        st.title("EventMine")
        if signed_in:
            who = plain(st.user.get("email") or "This account")
            st.warning(f"{who} may not enter. Ask whoever runs this server to list your verified e-mail address.")
            st.button("Sign out", on_click=st.logout)
        else:
            st.write("This is a team's server. Your edits will carry the name that you sign in with.")
            st.button("Sign in", type="primary", on_click=st.login)
    st.stop()


def _sign_out_menu(curator: str) -> None:
    with st.popover(plain(curator), icon=":material/person:", type="tertiary"):
        st.button("Sign out", on_click=st.logout)


def _local_curator() -> str:
    state = st.session_state
    name = state.get("curator") or remembered_name(st.context.cookies)
    state["curator"] = _as_known(name)
    return state["curator"]


def _name_menu() -> None:
    state = st.session_state

    def rename() -> None:
        state["curator"] = state["curator-name"].strip() or state["curator"]
        state["curator-chosen"] = True

    state["curator-name"] = state["curator"]
    with st.popover(plain(state["curator"]), icon=":material/person:", type="tertiary", key="curator-menu"):
        st.text_input("Curator", key="curator-name", max_chars=LONGEST_NAME, on_change=rename)
        st.caption(f"Your edits carry this name. The workspace is {plain(workspace().place)}")
    if state.get("curator-chosen"):
        remember = st.components.v2.component("remember_curator", js=_REMEMBER)
        remember(data={"cookie": NAME_COOKIE, "name": state["curator"]}, key="curator-cookie")
