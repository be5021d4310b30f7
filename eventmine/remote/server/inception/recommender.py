"""The two requests of INCEpTION's external recommender protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from eventmine.progress import Progress
from eventmine.remote.server.exchange import json_response, read_body, while_connected
from eventmine.remote.server.inception.curated import CuratedCas
from eventmine.remote.server.inception.prediction import predict
from eventmine.remote.server.inception.projects import Projects
from eventmine.remote.server.inception.protocol import PredictionRequest, TrainingRequest, parse
from eventmine.schema import Schema

# A CAS is some 60 times the size of its text, and a request to train holds all of a project's.
_PREDICT_FACTOR, _TRAIN_FACTOR = 100, 500


@dataclass(frozen=True)
class Recommender:
    projects: Projects
    limit: int  # bytes in a request that holds plain text
    warn: Callable[[str], None]

    async def predict(self, request: Request) -> Response:
        body = await read_body(request, self.limit * _PREDICT_FACTOR)
        return json_response({"document": await while_connected(request, partial(self._predict, body))})

    def _predict(self, body: bytes, progress: Progress) -> str:
        asked = parse(PredictionRequest, body)
        return predict(asked, self.projects.models(asked.metadata.project_id), self.warn, progress)

    async def train(self, request: Request) -> Response:
        body = await read_body(request, self.limit * _TRAIN_FACTOR)
        if self.projects.busy or not await run_in_threadpool(self._start_training, body):
            raise HTTPException(429, "A project is being learned already. Ask again later.")
        return Response(status_code=204)

    def _start_training(self, body: bytes) -> bool:
        asked = parse(TrainingRequest, body)
        # INCEpTION waits only 30 seconds, so the other documents are read in the background.
        for sent in asked.documents[:1]:
            CuratedCas.read(sent, asked.type_system, Schema())
        return self.projects.start_training(asked.metadata.project_id, body)
