"""How common an allele is in healthy people, from the columns and VCF fields that say so."""

import math
import re
from functools import lru_cache
from urllib.parse import unquote

from drivergraph.loaders.tables.cells import key

IS_SET = r"(?i)1|1\.0|true|y|yes|common"

_DATABASE = r"(?:gnom_?ad|exac|x?1000_?g|1kg|esp6500|esp_(?:aa|ea)|topmed)"
_GROUP = r"(?:afr|amr|asj|asn|eas|eur|fin|nfe|oth|sas|aa|ea|max|popmax|grpmax)"
_FREQUENCY = re.compile(
    rf"(?:i_|vep_?)?{_DATABASE}[a-z\d]*(?:(?:_\w+)?_?(?:m?af|freq|frequency)(?:_\w+)?|(?:_\w+)?_(?:all|{_GROUP}))"
    rf"|{_GROUP}_m?af|(?:\w+_)?af_{_GROUP}|af_(?:exac|esp|tgp)|gmaf|(?:dbsnp|global)_maf|popfreqmax|pop(?:ulation)?_(?:af|frequency)"
)
# Counts of alleles or people, and names of populations.
_NO_FREQUENCY = re.compile(r"_(?:ac|an|hom|het|hemi|nhomalt|pops?|filter|count|raw)(?:_|$)")
# dbSNP's flags, each with the least frequency that it vouches for. COMMON is 1% or more in some population.
_FLAGS = {r"i?dbsnp\d*common|common(?:snp|indbsnp)": 0.01, r"i?dbsnp\d*g5a?": 0.05}
# Only in capitals are these dbSNP's: a column called "common" may mark what a tumour's regions share.
_BARE_FLAGS = ("COMMON", "G5", "G5A")
_VALUE = re.compile(r"(?:([ACGT-]+):)?(\d*\.?\d+(?:[eE][-+]?\d+)?)")


@lru_cache(maxsize=4096)
def is_frequency(name: str) -> bool:
    """Whether this is a name such as gnomADe_AF, ExAC_AF_NFE, 1000g2015aug_all or MAX_AF."""
    name = _plain(name)
    return bool(_FREQUENCY.fullmatch(name)) and not _NO_FREQUENCY.search(name)


@lru_cache(maxsize=4096)
def flagged_frequency(name: str) -> float:
    """What a flag such as COMMON or dbSNP_G5 stands for: just over its least frequency. Zero for other names."""
    name = key(f"dbSNP {name}" if name in _BARE_FLAGS else name)
    least = next((least for names, least in _FLAGS.items() if re.fullmatch(names, name)), 0.0)
    return least and math.nextafter(least, 1)


def stated_frequency(name: str, text: str, alt: str) -> float:
    """By a field of frequencies, or by a flag, which a VCF sets without any value."""
    if flagged := flagged_frequency(name):
        return flagged if re.fullmatch(IS_SET, text) or not text else 0.0
    return highest_frequency(text, alt)


def names_database(text: str) -> bool:
    return re.search(_DATABASE, _plain(text)) is not None


def is_database(name: str) -> bool:
    """Whether this is just a name such as gnomAD or 1000G, whose column may hold anything about the allele."""
    return bool(re.fullmatch(rf"{_DATABASE}(?:enomes)?(?:_(?:ex|gen)omes?)?", _plain(name)))


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def highest_frequency(text: str, alt: str) -> float:
    """Of several values, as in 0.01&0.2. One that names its allele, as in T:0.2, counts only for that."""
    text = re.sub(r"^(\d),(\d+(?:[eE]-\d+)?)$", r"\1.\2", text)  # a decimal comma
    values = (_VALUE.fullmatch(item.strip("_ ")) for item in re.split("[&,;|]", unquote(text)))
    return max((float(found[2]) for found in values if found and found[1] in (None, alt)), default=0.0)
