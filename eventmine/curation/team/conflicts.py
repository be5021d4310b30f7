from eventmine.curation.editing.conflicts import *  # noqa: F403
