"""Every format that can be read or written. A new one is a module, and a line here.

Functions are named as `module:function` within this package, and imported when they are first called.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from eventmine.errors import EventMineError
from eventmine.formats import losses
from eventmine.formats.annotations.features import TYPE_SYSTEM


def function(name: str) -> Callable[..., Any]:
    found: Callable[..., Any] = resolve_name(f"{__package__}.{name}")
    return found


@dataclass(frozen=True)
class Reader:
    """`read(file, name)` yields documents, an InputError for each bad one, and a Notice of what it leaves out.

    Formats that share a suffix are told apart by how a `.txt` `starts` (a regular expression), by the `roots` of
    XML, or by the `keys` of a JSON object: it has all of one of these groups. With `keys`, the function is
    `read(name, data, leave_out)`, and returns the document of one object.
    """

    read: str
    suffixes: tuple[str, ...]
    starts: str = ""
    roots: tuple[str, ...] = ()
    keys: tuple[tuple[str, ...], ...] = ()
    companion: str = ""  # the name of a file beside it that it needs, which the function finds in `file.companion`
    original: bool = False  # curators want to see the file itself
    revises: bool = False  # a later record of a name replaces the earlier


@dataclass(frozen=True)
class Writer:
    """A format has files for each document, or one `file` for all, which `write(documents, states)` returns.

    Without `file`, `write(document)` returns the document's files by suffix; None is for one that must not exist.
    With `statements`, `write(papers, losses)` takes each document's PaperStatements, yields the file's text piece by
    piece, and counts in `losses` what it leaves out.
    """

    write: str
    file: str = ""
    lacks: tuple[losses.Loss, ...] = ()
    prepare: str = ""  # (document) -> the document as the format can hold it
    describe: str = ""  # (prepared document) -> its entry in the corpus's manifest
    configure: str = ""  # (prepared documents, schema) -> the files that all the documents share
    statements: bool = False

    @property
    def needs_all(self) -> bool:
        return bool(self.file or self.configure)


@dataclass(frozen=True)
class Format:
    description: str
    reader: Reader | None = None
    writer: Writer | None = None


# A document's files in these formats are read together, by `annotations/standoff.py`.
STANDOFF = (".txt", ".a1", ".a2", ".ann")
_DOCCANO = (("data", "label"), *(("text", key) for key in ("label", "labels", "entities", "annotations")))
# Excel saves tab-separated text as .txt. Prose may start with "Title<TAB>" too, so two columns must be known.
_TABBED_HEADER = r'(?i)(?=.*\t)(?:(?:[^\t\n]*\t)*?"?(?:title|abstract|pmid)"?(?:\t|\r?\n)){2}'
_JSON = (".json", ".jsonl")

# Where two readers would take a file, the earlier one does.
TABLE: Mapping[str, Format] = {
    "standoff": Format(
        "BioNLP shared task files: .txt, .a1 and .a2",
        writer=Writer(
            "annotations.shared_task:files",
            lacks=losses.IN_STANDOFF,
            prepare="annotations.shared_task:for_events",
            describe="annotations.manifest:describe",
        ),
    ),
    "brat": Format(
        "A brat collection: .txt, .ann, annotation.conf and visual.conf",
        writer=Writer(
            "annotations.brat:files",
            lacks=losses.IN_BRAT,
            prepare="annotations.brat:conform",
            describe="annotations.manifest:describe_with_layers",
            configure="annotations.brat:configuration",
        ),
    ),
    "coref": Format(
        "Coreference links in the COREF task's .a2",
        writer=Writer(
            "annotations.shared_task:files",
            lacks=losses.IN_COREF,
            prepare="annotations.shared_task:for_coreference",
            describe="annotations.manifest:describe_paper",
        ),
    ),
    "documents": Format(
        "EventMine's own JSON Lines, a document to a line, with nothing left out",
        Reader("annotations.native:from_json", _JSON, keys=(("name", "text", "annotations"),)),
        Writer("annotations.native:dumps", "documents.jsonl"),
    ),
    "bioc-xml": Format(
        "BioC XML, for INCEpTION and NCBI's tools",
        Reader("annotations.bioc_xml:read", (".xml",), roots=("collection",)),
        Writer("annotations.bioc_xml:files", lacks=(losses.CONTROLS, losses.COVERAGE)),
    ),
    "bioc-json": Format(
        "BioC JSON",
        Reader("annotations.bioc:from_json", _JSON, keys=(("passages",),)),
        Writer("annotations.bioc_writing:files", lacks=(losses.COVERAGE,)),
    ),
    "uima-xmi": Format(
        "UIMA CAS as XMI, with its type system, for INCEpTION",
        Reader("annotations.uima:read_xmi", (".xmi", ".xml"), roots=("XMI",), companion=TYPE_SYSTEM),
        Writer(
            "annotations.uima_writing:xmi_files",
            lacks=losses.IN_UIMA,
            configure="annotations.uima_writing:configuration",
        ),
    ),
    "uima-json": Format(
        "UIMA CAS as JSON, with its type system, for INCEpTION",
        Reader("annotations.uima:from_json", _JSON, keys=(("%FEATURE_STRUCTURES",),)),
        Writer(
            "annotations.uima_writing:json_files",
            lacks=losses.IN_UIMA,
            configure="annotations.uima_writing:configuration",
        ),
    ),
    "pubannotation": Format(
        "PubAnnotation JSON, for TextAE",
        Reader("annotations.pubannotation_reading:from_json", _JSON, keys=(("text", "denotations"), ("text",))),
        Writer("annotations.pubannotation:files", lacks=(losses.COVERAGE,)),
    ),
    "doccano": Format(
        "doccano's JSON Lines, with spans and relations",
        Reader("annotations.doccano:from_json", _JSON, keys=_DOCCANO),
    ),
    "pubtator": Format(
        "PubTator: the text, and entities with their identifiers",
        Reader(
            "annotations.pubtator:read", (".pubtator", ".txt"), starts=r"\s*[^\s|]+\|(t|title|front|a|abstract|body)\|"
        ),
        Writer("annotations.pubtator:files", lacks=losses.IN_PUBTATOR),
    ),
    "pubmed": Format(
        "PubMed XML: baseline and update files, and what EFetch returns",
        Reader("revisions:read_pubmed", (".xml",), roots=("PubmedArticleSet",), revises=True),
    ),
    "pdf": Format("A paper as PDF", Reader("papers.pdf:read", (".pdf",), original=True)),
    "jats": Format(
        "JATS: whole papers from PMC or a publisher",
        Reader("papers.jats:read", (".xml", ".nxml"), roots=("article", "pmc-articleset")),
    ),
    "word": Format("A manuscript in Word", Reader("papers.word:read", (".docx",))),
    "web-page": Format("An article saved from a browser", Reader("papers.web_page:read", (".html", ".htm", ".xhtml"))),
    "medline": Format(
        "MEDLINE, as PubMed exports it",
        Reader("papers.tagged:read_medline", (".nbib", ".medline", ".txt"), starts=r"\s*PMID- "),
    ),
    "ris": Format(
        "RIS, from a reference manager",
        Reader("papers.tagged:read_ris", (".ris", ".txt"), starts=r"(?:.*\n){0,8}?\s*TY  ?- "),
    ),
    "delimited": Format(
        "A reference list as CSV or TSV",
        Reader("papers.spreadsheet:read_delimited", (".csv", ".tsv", ".txt"), starts=_TABBED_HEADER),
    ),
    "excel": Format("A reference list in Excel", Reader("papers.spreadsheet:read_excel", (".xlsx",))),
    "statements": Format(
        "Signed statements between identified ends, for spreadsheets",
        writer=Writer("reports.statements:to_tsv", "statements.tsv", statements=True),
    ),
    "signor": Format(
        "Statements in the columns of a submission to SIGNOR",
        writer=Writer("reports.signor:to_signor", "signor.tsv", statements=True),
    ),
    "indra": Format(
        "Statements as INDRA's JSON", writer=Writer("reports.indra:to_indra", "statements.json", statements=True)
    ),
    "bel": Format("Statements as BEL Script", writer=Writer("reports.bel:to_bel", "statements.bel", statements=True)),
    "cx2": Format(
        "One network of all statements with their evidence, for Cytoscape and NDEx",
        writer=Writer("reports.networks:to_cx2", "statements.cx2", statements=True),
    ),
    "sif": Format(
        "One network of all statements, a line to an edge",
        writer=Writer("reports.networks:to_sif", "statements.sif", statements=True),
    ),
    "csv": Format(
        "A table of events, for spreadsheets",
        writer=Writer("reports.tables:to_csv", "events.csv", losses.IN_TABLES),
    ),
    "jsonl": Format(
        "A table of events as JSON Lines",
        writer=Writer("reports.tables:to_json_lines", "events.jsonl", losses.IN_TABLES),
    ),
    "graphml": Format(
        "One network of all events, for Cytoscape",
        writer=Writer("reports.graph_files:to_graphml", "events.graphml", losses.IN_GRAPHS),
    ),
    "html": Format(
        "Each document's event graph in one standalone page",
        writer=Writer("reports.graph_files:to_html", "events.html", (*losses.IN_GRAPHS, losses.IDENTIFIERS)),
    ),
}

FORMATS: Mapping[str, Format] = {name: format for name, format in TABLE.items() if format.writer}
READERS = tuple(format.reader for format in TABLE.values() if format.reader)
SUFFIXES = tuple(dict.fromkeys([*STANDOFF, *(suffix for reader in READERS for suffix in reader.suffixes)]))
COMPANIONS = {suffix: reader.companion for reader in READERS if reader.companion for suffix in reader.suffixes}


def find_writer(name: str) -> Writer:
    writer = TABLE[name].writer if name in TABLE else None
    if writer is None:
        raise EventMineError(f"{name!r} is not a format; choose one of {', '.join(FORMATS)}")
    return writer
