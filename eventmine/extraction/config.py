"""The training options. Each method of the paper is a switch, so that its effect can be measured."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Config:
    trigger_filtering: bool = True  # only words that were triggers in training are candidates
    dictionary_expansion: bool = True  # related words are candidates and features too
    type_generalisation: bool = True  # features also name a type's class, such as REGULATION
    cross_validation: bool = True  # each detector learns from the previous one's out-of-fold output
    folds: int = 5
    parse_modification: bool = True  # PR: anaphors and antecedents share their dependencies
    feature_extension: bool = True  # FE: an argument also has the features of its anaphors
    instance_weighting: bool = True  # without it, source corpora are simply concatenated
    parsers: tuple[str, ...] = ()  # spaCy pipelines to use beside the bundled one
    tag_entities: bool = True  # also learn to find entities in raw text
    entity_kinds: bool = False  # a Family or a given `Gene` is read as a Protein, and entities are identified
    retyping: bool = True  # an encoder reads an entity of a type that it never learned as one that it did
    sites_by_order: bool = False  # where each of a trigger's Themes is followed by sites, it keeps only those
    cost: float = 0.15  # the SVMs' C
    positive_weight: float = 5.0  # where Equation 1 does not set it
    seed: int = 0

    @classmethod
    def from_manifest(cls, options: Mapping[str, Any]) -> "Config":
        """Some saved models list `fewest_entities`, which never bore on training, and lack `retyping`."""
        kept = {name: value for name, value in options.items() if name != "fewest_entities"}
        return cls(**{"retyping": False, **kept, "parsers": tuple(options["parsers"])})

    @property
    def coreference(self) -> bool:
        return self.parse_modification or self.feature_extension
