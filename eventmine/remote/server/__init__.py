"""`eventmine serve`: the extractor over HTTP, with a module for each platform's protocol. See docs/platforms.md."""
