"""A statement and its two ends, as plain values."""

from dataclasses import dataclass, field

from eventmine.document import Range


def conjugated(effect: str, negated: bool, speculated: bool) -> str:
    """As in "increases", "does not increase" or "may increase"."""
    if not negated and not speculated:
        return effect
    return f"{'may' if speculated else 'does'}{' not' if negated else ''} {effect.removesuffix('s')}"


@dataclass(frozen=True)
class Agent:
    """One end of a statement. `name` is the standard name, or the words as written where there is no `identifier`.

    `type`, `span` and `confidence` are those of the mention, which two equal agents need not share. The confidence is
    the chance that it was both tagged and identified rightly.
    """

    name: str
    identifier: str = ""
    type: str = field(default="", compare=False)
    span: str = field(default="", compare=False, repr=False)
    confidence: float = field(default=1.0, compare=False, repr=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Statement:
    """What the presence of `subject` does to `object`, as one sentence says it.

    Attributes
    ----------
    effect : str
        `increases`, `decreases`, `regulates` (no sign is given) or `binds`.
    aspect : str
        What changes in the object, such as `activity`, `amount` or `phosphorylation`.
    mechanism : str
        How, where the text says: `degradation`, `transcription`, `dephosphorylation`, …
    sites : tuple of str
        The residues, such as `Ser473`.
    confidence : float or None
        The chance that the sentence says this of these two. None where no model suggested it.
    sentence : tuple of int
        The offsets of its sentence.
    annotations : tuple of str
        The ids of the events or relations that it rests on. The first names its subject.
    """

    subject: Agent
    effect: str
    object: Agent
    aspect: str
    mechanism: str = ""
    sites: tuple[str, ...] = ()
    negated: bool = False
    speculated: bool = False
    confidence: float | None = None
    sentence: Range = field(default=(0, 0), repr=False)
    annotations: tuple[str, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        """As in "PPP2 decreases AKT1 phosphorylation at Ser473"."""
        words = [self.subject.name, conjugated(self.effect, self.negated, self.speculated), self.object.name]
        if self.effect != "binds":
            words.append(self.aspect)
        if self.sites:
            words.append(f"at {', '.join(self.sites)}")
        if self.mechanism and not self.mechanism.endswith(self.aspect):
            words.append(f"by {self.mechanism}")
        return " ".join(words)
