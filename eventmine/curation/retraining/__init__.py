"""From corrections to a new version of the model, judged against the one in use."""
