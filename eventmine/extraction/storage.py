"""The former home of these names, until their last callers have moved."""

import eventmine.extraction.training  # noqa: F401
from eventmine.extraction.model import Model, load
from eventmine.extraction.stored import check_destination

__all__ = ["check_destination", "load", "save"]

save = Model.save
