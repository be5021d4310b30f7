"""A model for each INCEpTION project, kept in a folder and trained in the background."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from eventmine.document import Document
from eventmine.errors import EventMineError
from eventmine.extraction.model import Model, load
from eventmine.formats.serialization import Json
from eventmine.progress import Progress
from eventmine.remote.server.inception.lessons import Skill

MODEL, RECORD = "model", "training.json"
_PROJECTS_IN_MEMORY = 4
_ANSWERS_IN_MEMORY = 8


@dataclass
class ProjectModels:
    """The server's model, and the project's own for the `skills` that the project has taught."""

    base: Model
    own: Model
    skills: frozenset[Skill] = frozenset()
    _answers: dict[object, Document] = field(default_factory=dict)

    def best_at(self, skill: Skill) -> Model:
        return self.own if skill in self.skills else self.base

    def extract(self, skill: Skill, given: Document, progress: Progress) -> Document:
        """Each of a project's recommenders asks for the same document after every change, so answers are kept."""
        key = (skill in self.skills, given.text, tuple((span.fragments, span.type) for span in given.entities))
        answer = self._answers.get(key)
        if answer is None:
            [answer] = self.best_at(skill).pipe([given], progress=progress)
            self._answers = dict([*self._answers.items(), (key, answer)][-_ANSWERS_IN_MEMORY:])
        return answer


def read_record(folder: Path) -> Json:
    """What a project's model was made from; empty if it has none."""
    path = folder / RECORD
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


class Projects:
    def __init__(self, base: Model, base_name: str, folder: Path, say: Callable[[str], None]) -> None:
        self._base, self._base_name, self._folder, self._say = base, base_name, folder, say
        self._training = threading.Lock()
        self.models = lru_cache(maxsize=_PROJECTS_IN_MEMORY)(self._load)

    def _load(self, project: int) -> ProjectModels:
        folder = self._folder / str(project)
        try:
            record = read_record(folder)
            if record.get("base") == self._base_name and (skills := record["skills"]):
                return ProjectModels(self._base, load(folder / MODEL), frozenset(map(Skill, skills)))
        except (EventMineError, ValueError, KeyError, TypeError) as error:
            raise EventMineError(
                f"{folder} is damaged ({error}). Delete it, and the project is learned anew."
            ) from None
        return ProjectModels(self._base, self._base)

    @property
    def busy(self) -> bool:
        return self._training.locked()

    def start_training(self, project: int, request: bytes) -> bool:
        """False if a project is being learned already. One at a time leaves a core for suggestions."""
        if not self._training.acquire(blocking=False):
            return False
        threading.Thread(target=self._train, args=(project, request), daemon=True).start()
        return True

    def _train(self, project: int, request: bytes) -> None:
        command = [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.training",
            self._base_name,
            str(self._folder / str(project)),
        ]
        try:
            ended = subprocess.run(command, input=request, stdout=subprocess.PIPE)
            self.models.cache_clear()
        finally:
            self._training.release()
        outcome = ended.stdout.decode(errors="replace").strip() or f"Training ended with status {ended.returncode}."
        self._say(f"INCEpTION project {project}: {outcome}")
