"""Everything that touches the network: fetching abstracts and corpora when asked, and the HTTP annotator."""
