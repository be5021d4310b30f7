"""The requests, as INCEpTION's developer guide gives them under "External recommender"."""

from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from eventmine.errors import EventMineError


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class RequestedRange(_Message):
    """In UTF-16 units. INCEpTION writes -1 for no range."""

    begin: int
    end: int


class RecommenderSettings(_Message):
    layer: str
    feature: str
    project_id: int
    anchoring_mode: Literal["characters", "singleToken", "tokens", "sentences"]
    cross_sentence: bool
    range: RequestedRange | None = None


class SentCas(_Message):
    xmi: str
    document_id: int | str | None = None
    user_id: str | None = None

    @property
    def name(self) -> str:
        return f"document {self.document_id} of {self.user_id}"


class PredictionRequest(_Message):
    metadata: RecommenderSettings
    type_system: str
    document: SentCas


class TrainingRequest(_Message):
    metadata: RecommenderSettings
    type_system: str
    documents: list[SentCas]


Message = TypeVar("Message", bound=_Message)


def parse(kind: type[Message], body: bytes) -> Message:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the body"
        raise EventMineError(f"This is not a request as INCEpTION sends it: {place}: {fault['msg']}") from None
