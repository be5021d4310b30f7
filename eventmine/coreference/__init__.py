"""Links pronouns and phrases such as "this protein" to what they refer to (Miwa et al., 2012, section 4.1)."""

from eventmine.coreference.anaphors import may_refer
from eventmine.coreference.resolution import Method, referents, resolve

__all__ = ["Method", "may_refer", "referents", "resolve"]
