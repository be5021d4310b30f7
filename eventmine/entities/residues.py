"""The amino acids, as texts name the residues of a protein."""

from typing import NamedTuple


class AminoAcid(NamedTuple):
    symbol: str
    letter: str
    name: str


AMINO_ACIDS = (
    AminoAcid("Ala", "A", "alanine"),
    AminoAcid("Arg", "R", "arginine"),
    AminoAcid("Asn", "N", "asparagine"),
    AminoAcid("Asp", "D", "aspartate"),
    AminoAcid("Cys", "C", "cysteine"),
    AminoAcid("Gln", "Q", "glutamine"),
    AminoAcid("Glu", "E", "glutamate"),
    AminoAcid("Gly", "G", "glycine"),
    AminoAcid("His", "H", "histidine"),
    AminoAcid("Ile", "I", "isoleucine"),
    AminoAcid("Leu", "L", "leucine"),
    AminoAcid("Lys", "K", "lysine"),
    AminoAcid("Met", "M", "methionine"),
    AminoAcid("Phe", "F", "phenylalanine"),
    AminoAcid("Pro", "P", "proline"),
    AminoAcid("Ser", "S", "serine"),
    AminoAcid("Thr", "T", "threonine"),
    AminoAcid("Trp", "W", "tryptophan"),
    AminoAcid("Tyr", "Y", "tyrosine"),
    AminoAcid("Val", "V", "valine"),
)
SYMBOL_OF = {spelling.lower(): acid.symbol for acid in AMINO_ACIDS for spelling in acid}

# For regular expressions. Names come before symbols, which begin them.
RESIDUE_WORDS = "|".join(word for acid in AMINO_ACIDS for word in (acid.name, acid.symbol))
RESIDUE_LETTERS = "".join(acid.letter for acid in AMINO_ACIDS)
