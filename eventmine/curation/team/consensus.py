from eventmine.curation.editing.consensus import *  # noqa: F403
