"""A review as a value, and what each edit does to it. Nothing here touches the database."""
