"""Runs extraction or coreference over many documents: in one process, in several, or on a Dask cluster."""

from eventmine.batch.running import Summary, run
from eventmine.batch.tasks import Extraction, Resolution

__all__ = ["Extraction", "Resolution", "Summary", "run"]
