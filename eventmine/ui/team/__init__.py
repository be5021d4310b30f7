"""The Team page, and assigning documents from the list."""
