"""The Statements page: the list, the evidence beside it, and what the user's database has."""
