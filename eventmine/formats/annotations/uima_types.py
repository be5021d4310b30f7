"""The UIMA types that we write, in the shapes that INCEpTION turns into layers when it imports a type system."""

from functools import cache

from cassis import TypeSystem

ENTITY, EVENT, RELATION = "eventmine.BioEntity", "eventmine.BioEvent", "eventmine.BioRelation"
ARGUMENT = "eventmine.BioEventArgumentsLink"
SOURCE, TARGET = "Governor", "Dependent"  # INCEpTION knows a relation layer by these names

_STRING, _BOOLEAN = "uima.cas.String", "uima.cas.Boolean"
_FEATURES = {
    "label": (_STRING, "The type, such as Protein or Phosphorylation."),
    "identifier": (_STRING, "Database identifiers such as HGNC:11998, with spaces between them."),
    "negated": (_BOOLEAN, "The text denies it."),
    "speculated": (_BOOLEAN, "The text only suggests it."),
    "attributes": (_STRING, "Further attributes, as in: Certainty=High; Novel"),
    "note": (_STRING, "A curator's note."),
    "part": (_STRING, "entities, answers or coreference. Leave it empty to have it inferred."),
}
_LAYERS = {
    ENTITY: "A protein, a chemical, a site or another thing that takes part in events.",
    EVENT: "One event, on its trigger's words. Events that share a trigger are stacked.",
    RELATION: "A relation or a coreference link between two entities.",
}


@cache
def type_system() -> TypeSystem:
    types = TypeSystem()
    for name, description in _LAYERS.items():
        layer = types.create_type(name, description=description)
        for feature, (range_type, meaning) in _FEATURES.items():
            types.create_feature(layer, feature, range_type, description=meaning)

    # A link type descends from TOP, and has just a role and a target.
    argument = types.create_type(ARGUMENT, "uima.cas.TOP")
    types.create_feature(argument, "role", _STRING)
    types.create_feature(argument, "target", "uima.tcas.Annotation")
    types.create_feature(EVENT, "arguments", "uima.cas.FSArray", ARGUMENT, "Theme, Cause, Site and so on.", False)

    types.create_feature(RELATION, SOURCE, ENTITY)
    types.create_feature(RELATION, TARGET, ENTITY)
    types.create_feature(RELATION, "roles", _STRING, description="The roles of its ends, unless they are the usual.")
    return types
