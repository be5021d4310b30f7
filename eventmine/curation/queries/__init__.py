"""Questions about the whole collection, and the index that answers them."""
