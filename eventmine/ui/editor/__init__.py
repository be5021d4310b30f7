"""The review page: the annotated text, drawn and edited in the browser."""
