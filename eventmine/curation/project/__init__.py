"""A project's schema and guidelines, and the renames that lie between its names and a model's.

This is what the rest of the workspace reads. `curation/schema_changes.py` is where a lead changes it.
"""

from eventmine.curation.project.guidelines import Guidelines, read_guidelines
from eventmine.curation.project.storage import admit_suggestions, offer_model_types, read_project
from eventmine.curation.project.translation import Project

__all__ = ["Guidelines", "Project", "admit_suggestions", "offer_model_types", "read_guidelines", "read_project"]
