"""Back keeps to the review page, however early it is pressed."""

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from tests.ui.running import settle

pytestmark = pytest.mark.browser


def test_back_before_the_rest_of_the_app_has_arrived_opens_the_document_before(start_app, blank_desk):
    app, page = start_app(), blank_desk.page
    texts = [Document(name, f"{name} says nothing.", entities_given=True, answers_given=True) for name in "ab"]
    with Workspace(app.workspace) as workspace:
        add_documents(workspace, texts, system_user())

    held, sockets = [], []

    def hold_answers(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: held.append(message))
        sockets.append((socket, server))

    page.route_web_socket("**/_stcore/stream", hold_answers)
    blank_desk.open(app.link("review", doc="a"))
    for _ in range(450):
        if any(ForwardMsg.FromString(message).HasField("navigation") for message in held):
            break
        page.wait_for_timeout(100)

    # Streamlit now has a session, but not yet the list of pages.
    [(socket, server)] = sockets
    while not ForwardMsg.FromString(held[0]).HasField("navigation"):
        socket.send(held.pop(0))

    title = page.locator(".rv-about h1")
    page.get_by_role("button", name="Finish", exact=True).click()
    expect(title).to_have_text("b")
    page.go_back()
    expect(title).to_have_text("a")

    while held:
        socket.send(held.pop(0))
    server.on_message(lambda message: socket.send(message))
    settle(page)
    page.wait_for_timeout(1000)  # in which another page would be drawn
    expect(page).to_have_url(app.link("review", doc="a"), timeout=1000)
    expect(title).to_have_text("a")
