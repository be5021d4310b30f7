"""The database: its place, its tables, its migrations and its records."""
