"""The public corpora, and downloading one into `train/` and `devel/` folders of standoff or PubTator files."""

import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from lxml import etree

from eventmine.document import MENTION, Layer
from eventmine.errors import EventMineError
from eventmine.formats import read, write
from eventmine.formats.files import limits
from eventmine.formats.files.output import OutputFolder, safe_path
from eventmine.progress import Progress, part, silent
from eventmine.remote.transfer import transfer

URL = "https://github.com"
_CC_BY = "The annotations are under CC BY 3.0: credit their makers, as the LICENSE file says."
_CC_BY_SA = "The annotations are under CC BY-SA 3.0: credit their makers, and share what you derive on the same terms."
_PUBLIC = "The annotations are by the NCBI and its partners, and are in the public domain."
_UNSTATED = "The annotations are by the NCBI and its partners. They state no terms; their repository is under MIT's."
_RESEARCH = "The annotations are for non-profit research only. Other use needs the organisers' permission."
TEXTS = "The texts are from PubMed and PubMed Central, and stay under their own copyright."


@dataclass(frozen=True)
class CorpusSplit:
    """`path` is a folder of standoff files, or one PubTator file. `parses` is a folder with the texts inside XML."""

    repository: str
    path: str
    parses: str = ""

    @property
    def is_one_file(self) -> bool:
        return self.path.endswith(".PubTator")


@dataclass(frozen=True)
class Corpus:
    title: str
    terms: str
    splits: Mapping[str, CorpusSplit]


def _open_corpus(task: str, *splits: str) -> dict[str, CorpusSplit]:
    repository = f"openbiocorpora/bionlp-st-{task}"
    return {split: CorpusSplit(repository, f"original-data/{split}") for split in splits or ("train", "devel")}


def _entity_corpus(train: str, test: str) -> dict[str, CorpusSplit]:
    files = {"train": train, "test": test}
    return {split: CorpusSplit("ncbi/AIONER", f"data/pubtator/{name}.PubTator") for split, name in files.items()}


CORPORA: Mapping[str, Corpus] = {
    "ge09": Corpus("GENIA events, BioNLP 2009", _CC_BY, _open_corpus("2009")),
    "ge11": Corpus("GENIA events, BioNLP 2011", _RESEARCH, _open_corpus("2011-ge")),
    "ge13": Corpus("GENIA events in full papers, BioNLP 2013", _CC_BY, _open_corpus("2013-ge", "train")),
    "epi11": Corpus("Epigenetics and protein modifications, BioNLP 2011", _CC_BY, _open_corpus("2011-epi")),
    "id11": Corpus("Infectious diseases, BioNLP 2011", _CC_BY, _open_corpus("2011-id")),
    "cg13": Corpus("Cancer genetics, BioNLP 2013", _CC_BY_SA, _open_corpus("2013-cg")),
    "pc13": Corpus("Pathway curation, BioNLP 2013", _CC_BY_SA, _open_corpus("2013-pc", "train")),
    "coref11": Corpus(
        "Protein coreference, BioNLP 2011",
        _RESEARCH,
        {
            "train": CorpusSplit("bcanvural/thesis", "BioNLP-ST_2011_coreference_training_data"),
            "devel": CorpusSplit("kilicogluh/Bio-SCoRes", "DATA/BIONLP/GOLD_DEV", parses="DATA/BIONLP/XML_DEV"),
        },
    ),
    "biored": Corpus(
        "BioRED: genes, chemicals, diseases, variants and their relations",
        _PUBLIC,
        {
            "train": CorpusSplit("yookontian/RE_on_BioRED", "data/BioRED/Train.PubTator"),
            "devel": CorpusSplit("yookontian/RE_on_BioRED", "data/BioRED/Dev.PubTator"),
        },
    ),
    "bc5cdr": Corpus("BC5CDR: chemicals and diseases", _PUBLIC, _entity_corpus("BC5CDR_TrainDev", "BC5CDR_Test")),
    "nlm-gene": Corpus("NLM-Gene: genes in many species", _PUBLIC, _entity_corpus("NLMgene_Train", "NLMgene_Test")),
    "gnormplus": Corpus("GNormPlus: human genes", _UNSTATED, _entity_corpus("GNormPlus_Train", "GNormPlus_Test")),
    "tmvar3": Corpus("tmVar 3: variants", _UNSTATED, _entity_corpus("tmVar3_Train", "tmVar3_Test")),
}


def find_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise EventMineError(f"{name!r} is not a corpus that can be downloaded; choose one of {', '.join(CORPORA)}")
    return CORPORA[name]


def download(name: str, folder: str | Path, progress: Progress = silent) -> Path:
    """Download into `folder/name`, and return that. Nothing is written until every split has arrived."""
    corpus, target = find_corpus(name), Path(folder) / name
    repositories = list(dict.fromkeys(split.repository for split in corpus.splits.values()))
    files: dict[str, dict[str, bytes]] = {}
    for number, repository in enumerate(repositories):
        report = part(progress, number / len(repositories), (number + 1) / len(repositories))
        files.update(_splits(corpus, repository, report))

    out = OutputFolder(target, "download")
    for split, members in files.items():
        if any(member.endswith(".ann") for member in members):
            _write_brat_as_a1_a2(members, target / split)
        else:
            out.write({f"{split}/{safe_path(member)}": content for member, content in members.items()})
    licence = next((members["LICENSE"] for members in files.values() if "LICENSE" in members), None)
    out.write({"LICENSE": licence or f"{corpus.title}\n\n{corpus.terms}\n{TEXTS}\n".encode()})
    return target


def _splits(corpus: Corpus, repository: str, progress: Progress) -> Iterator[tuple[str, dict[str, bytes]]]:
    """The files of each of the corpus's splits that the repository holds."""
    splits = {name: split for name, split in corpus.splits.items() if split.repository == repository}
    address = f"{os.environ.get('EVENTMINE_CORPUS_URL', URL).rstrip('/')}/{repository}"

    def report(done: float) -> None:
        progress(f"Downloading {repository}", done)

    if all(split.is_one_file for split in splits.values()):
        for name, split in splits.items():
            content = io.BytesIO()
            transfer(f"{address}/raw/HEAD/{split.path}", content, limits.COLLECTION_BYTES, on_progress=report)
            if b"|t|" not in content.getvalue()[:100]:
                raise EventMineError(f"{repository} no longer has the annotated texts of {split.path}.")
            yield name, {f"{name}.pubtator": content.getvalue()}
        return

    url = f"{address}/archive/HEAD.zip"
    with tempfile.TemporaryFile() as stream:
        transfer(url, stream, limits.STREAM_BYTES, on_progress=report)
        try:
            with zipfile.ZipFile(stream) as archive:
                for name, split in splits.items():
                    yield name, _members(archive, split)
        except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError) as error:
            raise EventMineError(f"{url} is not a zip that can be read ({error}).") from None


def _members(archive: zipfile.ZipFile, split: CorpusSplit) -> dict[str, bytes]:
    """The files in the split's folder, by name. A text that is not beside its annotations is sought elsewhere."""
    entries = {PurePosixPath(entry.filename): entry for entry in archive.infolist() if not entry.is_dir()}

    def in_folder(folder: str) -> dict[str, zipfile.ZipInfo]:
        return {path.name: entry for path, entry in entries.items() if "/".join(path.parts[1:-1]) == folder}

    annotations = in_folder(split.path)
    texts = {f"{path.stem}.txt" for path in map(PurePosixPath, annotations) if path.suffix in (".a2", ".ann")}
    if split.parses:
        found = {name.replace(".xml", ".txt"): entry for name, entry in in_folder(split.parses).items()}
    else:
        found = {path.name: entry for path, entry in entries.items()}
    wanted = {name: entry for name, entry in found.items() if name in texts} | annotations

    if not texts or not texts <= wanted.keys():
        raise EventMineError(f"{split.repository} no longer has the annotated texts of {split.path}.")
    if sum(entry.file_size for entry in wanted.values()) > limits.ARCHIVE_BYTES:
        raise EventMineError(f"{split.repository} unpacks to more than {limits.ARCHIVE_BYTES // limits.MB:,} MB.")
    return {name: _content(archive, entry, name) for name, entry in wanted.items()}


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    content = archive.read(entry)
    if name.endswith(".txt") and entry.filename.endswith(".xml"):
        parse = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
        return str(parse.findtext("text", "")).encode()
    return content


def _write_brat_as_a1_a2(members: Mapping[str, bytes], folder: Path) -> None:
    """Mentions are answers in the COREF task, though a brat file does not say so."""
    documents = [
        replace(document, answers_given=True, entities_given=True).with_annotations(
            replace(each, layer=Layer.ANSWERS) if each.type == MENTION else each for each in document.annotations
        )
        for document in read(*((name, content) for name, content in members.items() if name.endswith((".txt", ".ann"))))
    ]
    write(documents, folder, author="download")
