"""Parts punctuation from words, with spaCy's tokenizer and the conventions of scispaCy (Neumann et al., 2019).

Stored weights depend on the tokens, so these rules are part of the model format.
"""

from functools import cache

from spacy.lang import char_classes as classes
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

_LETTER, _SMALL, _CAPITAL = classes.ALPHA, classes.ALPHA_LOWER, classes.ALPHA_UPPER
_SYMBOLS = [*classes.LIST_ELLIPSES, *classes.LIST_ICONS]
_CLOSERS = {r"\(": r"\)", r"\[": r"\]", r"\{": r"\}"}
# Words that keep their full stop, beside spaCy's own.
_REFERENCES = ("sec", "fig", "eq", "no")
_LATIN = ("al", "gen", "sp", "nov")


def _prefixes() -> list[str]:
    def unless_inner(mark: str) -> str:
        """A bracket stays if it closes within the word, as in "(p)ppGpp"."""
        return rf"{mark}(?![^{mark}\s]+{_CLOSERS[mark]}\S+)" if mark in _CLOSERS else mark

    marks = map(unless_inner, classes.LIST_PUNCT)
    return ["§", "%", "=", r"\+", *marks, *_SYMBOLS, *classes.LIST_QUOTES, *classes.LIST_CURRENCY]


def _suffixes() -> list[str]:
    possessive = "['’][sS]"
    after_number = rf"(?<=[0-9])(?:\+|{classes.CURRENCY}|{classes.UNITS})"
    # After a lone capital, as in "E. coli", the stop belongs to the word.
    before_stop = (
        rf"[0-9{_SMALL}%²+?:|()\]{classes.CONCAT_QUOTES}-]",
        rf"[{_CAPITAL}|\d][{_CAPITAL}]",
        "°[FfCcKk]",
    )
    stops = [rf"(?<={context})\." for context in before_stop]
    return [*classes.LIST_PUNCT, *_SYMBOLS, *classes.LIST_QUOTES, possessive, after_number, *stops]


def _infixes() -> list[str]:
    dashes = "|".join(dash for dash in classes.LIST_HYPHENS if dash != "-")
    return [
        *_SYMBOLS,
        "×",
        r"(?<=[0-9])[-+*^](?=[0-9-])",
        rf"(?<=[{_SMALL}])\.(?=[{_CAPITAL}])",
        rf"(?<=[{_LETTER}]),(?=[{_LETTER}])",
        rf'(?<=[{_LETTER}])[?";:=,.]*(?:{dashes})(?=[{_LETTER}])',
        rf'(?<=[{_LETTER}"])[:<>=](?=[{_LETTER}])',
    ]


@cache
def _tokenizer() -> Tokenizer:
    # Of spaCy's thousand exceptions few matter in papers, and they are slow to load.
    english = {**BASE_EXCEPTIONS, **TOKENIZER_EXCEPTIONS}
    exceptions = {word: rule for word, rule in english.items() if word.endswith((".", "n't"))}
    abbreviations = list(_LATIN)
    for word in _REFERENCES:
        abbreviations += [word, word.title(), f"{word}s", f"{word.title()}s"]
    exceptions |= {f"{word}.": [{ORTH: f"{word}."}] for word in abbreviations}
    return Tokenizer(
        Vocab(),
        exceptions,
        prefix_search=compile_prefix_regex(_prefixes()).search,
        suffix_search=compile_suffix_regex(_suffixes()).search,
        infix_finditer=compile_infix_regex(_infixes()).finditer,
    )


def split_punctuation(chunk: str) -> list[str]:
    """The words and marks in a run of characters that has no space."""
    tokenizer = _tokenizer()
    with tokenizer.vocab.memory_zone():
        return [token.text for token in tokenizer(chunk)]
