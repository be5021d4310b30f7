"""Serves the copy of vis-network that pyvis ships, so that no graph loads a script from another host."""

from streamlit.components.v1 import declare_component

from eventmine.display import network


def vis_network_path() -> str:
    """The script's address, relative to a page. Importing it sets `window.vis`."""
    script = network.vis_network_path()
    # Declaring a component is how Streamlit is told to serve a folder. Browsers cache it, and its name has the version.
    component = declare_component(script.parent.name, path=script.parent)
    return f"component/{component.name}/{script.name}"
