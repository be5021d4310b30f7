"""What an import did."""

from dataclasses import dataclass, field

from eventmine.phrasing import counted


@dataclass
class Imported:
    """Documents by their names in the workspace, and `notes` on whatever a user might not expect.

    `updated` gained annotations, a review or details, and lost nothing. Each of `replaced` took the place of a
    document that is now among the deleted ones, as are those `removed` by PubMed. `extracted` are those of them
    all that a model made suggestions for, and `blind` those that will never get any.
    """

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    extracted: list[str] = field(default_factory=list)
    blind: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        others = {
            "updated": self.updated,
            "replaced": self.replaced,
            "removed": self.removed,
            "already there": self.unchanged,
            "extracted": self.extracted,
            "blind": self.blind,
        }
        parts = [f"{len(names):,} {what}" for what, names in others.items() if names]
        return "; ".join([f"Imported {counted(len(self.added), 'new document')}", *parts]) + "."
