from eventmine.curation.store.curators import *  # noqa: F403
