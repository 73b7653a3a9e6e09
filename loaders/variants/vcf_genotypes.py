"""What each variant caller says of one allele in one sample."""

import re
from collections.abc import Mapping

Fields = Mapping[str, str]

SOMATIC_STATUS = {"0": "Wildtype", "1": "Germline", "3": "LOH", "4": "Post-transcriptional modification"}
_BASES = "ACGT"


def parse_info(text: str) -> dict[str, str]:
    return dict(field.partition("=")[::2] for field in text.split(";"))


def item(values: str, place: int) -> str | None:
    items = values.split(",")
    return items[place] if place < len(items) and items[place] not in ("", ".") else None


def has_allele(sample: Fields, index: int) -> bool | None:
    """Whether the genotype holds the allele; None where there is no genotype."""
    alleles = set(re.split("[/|]", sample.get("GT", "."))) - {".", ""}
    return str(index) in alleles if alleles else None


def status(info: Fields, tumour: Fields) -> str | None:
    """The caller's word for a record that is not somatic."""
    # VarScan writes SS in INFO; SomaticSniper, MuSE and MuTect write it for each sample.
    stated = tumour.get("SS", info.get("SS", ""))
    if stated in SOMATIC_STATUS or (stated.isalpha() and stated.lower() != "none"):
        return SOMATIC_STATUS.get(stated, stated)
    # NT is Strelka's genotype of the normal.
    if info.get("NT") in ("het", "hom") or info.get("GERMLINE") == "":
        return "Germline"
    if info.get("STATUS") == "Deletion":  # VarDict: in the normal, and the tumour has no reads there
        return "Germline"
    return info.get("STATUS") or info.get("GermlineStatus")  # VarDict, DRAGEN


def reads(sample: Fields, ref: str, alt: str, index: int) -> tuple[int | None, int | None]:
    """The number of reads with the allele, and of all reads."""
    if not sample:
        return None, None
    if "," in sample.get("AD", ""):  # Mutect2, DRAGEN, MuSE, VarDict, Pindel
        counts = sample["AD"].split(",")
        return _total(counts[index : index + 1]), _total(counts)
    if "BCOUNT" in sample and alt in set(_BASES):  # SomaticSniper
        counts = sample["BCOUNT"].split(",")
        return _total(counts[_BASES.index(alt) :][:1]), _total(counts)
    if "DP4" in sample and "RD" not in sample:  # forward and reverse, of the reference and of the variant
        counts = sample["DP4"].split(",")
        return _total(counts[2:]), _total(counts)
    for variant, depth in (
        (["AD"], ["RD", "AD"]),  # VarScan
        ([f"{alt}U"], [f"{ref}U", f"{alt}U"]),  # Strelka's substitutions, by tier
        (["TIR"], ["TAR", "TIR"]),  # and its indels
        ([f"F{alt}Z", f"R{alt}Z"], [f"{strand}{base}Z" for strand in "FR" for base in _BASES]),  # CaVEMan
        (["PU", "NU"], ["PR", "NR"]),  # cgpPindel
        (["NV"], ["NR"]),  # Platypus
        (["VD"], ["DP"]),  # VarDict without AD
    ):
        if all(name in sample for name in (*variant, *depth)):
            place = index - 1 if variant == ["NV"] else 0
            mine, every = ([item(sample[name], place) or "" for name in names] for names in (variant, depth))
            return _total(mine), _total(every)
    return _total([item(sample.get("AO", ""), index - 1) or ""]), _total([sample.get("DP", "")])  # FreeBayes


def stated_fraction(sample: Fields, index: int) -> str | None:
    return next(
        (item(sample[name], index - 1) for name in ("AF", "VAF", "FREQ", "FA") if name in sample), None
    )


def _total(counts: list[str]) -> int | None:
    numbers = [int(count) for count in counts if count.isdecimal()]
    return sum(numbers) if numbers else None
