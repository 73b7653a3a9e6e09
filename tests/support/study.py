"""A small study in cBioPortal's layout."""

import io
import tarfile

from input_files import MAF_HEADER, tsv


def _meta(alteration, datatype, file):
    return f"genetic_alteration_type: {alteration}\ndatatype: {datatype}\ndata_filename: {file}\n"


PANEL = "stable_id: SMALL\ngene_list: OLDA\tGENEC\n"
STUDY = {
    "meta_calls.txt": _meta("MUTATION_EXTENDED", "MAF", "calls.txt"),
    "calls.txt": tsv(
        MAF_HEADER, "GENEB S1 Missense_Mutation 1 5 C T p.A2V", "GENEA S2 Splice_Site 1 9 C T _"
    ),
    "meta_samples.txt": _meta("CLINICAL", "SAMPLE_ATTRIBUTES", "samples.txt"),
    "samples.txt": tsv(
        *["#Patient Sample Type", "#STRING STRING STRING", "PATIENT_ID SAMPLE_ID SAMPLE_TYPE"],
        *["P1 S0 Metastasis", "P1 S1 Primary", "P2 S2 Primary", "P3 S3 Primary", "P4 S4 Primary"],
    ),
    "meta_patients.txt": _meta("CLINICAL", "PATIENT_ATTRIBUTES", "patients.txt"),
    "patients.txt": tsv("#Patient Age", "PATIENT_ID AGE", "P1 61", "P2 [Not~Available]"),
    "meta_z.txt": _meta("MRNA_EXPRESSION", "Z-SCORE", "z.txt"),
    "meta_rna.txt": _meta("MRNA_EXPRESSION", "CONTINUOUS", "rna.txt"),
    "rna.txt": tsv("Hugo_Symbol S1 S4", "GENEA 50.5 7"),
    "meta_cna.txt": _meta("COPY_NUMBER_ALTERATION", "DISCRETE", "cna.txt"),
    "cna.txt": tsv("Hugo_Symbol S1 S2", "GENEA 0 2"),
    "meta_matrix.txt": _meta("GENE_PANEL_MATRIX", "GENE_PANEL_MATRIX", "matrix.txt"),
    "matrix.txt": tsv("SAMPLE_ID mutations", "S0 NA", "S1 WXS", "S2 SMALL", "S3 SMALL"),
    "case_lists/any.txt": "stable_id: small_sequenced\ncase_list_ids: S0\tS1\tS2\tS3\n",
}


def tar(files):
    """A .tar.gz of {name: text}."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def study_archive(**more):
    return tar({f"small/{name}": text for name, text in (STUDY | more).items()})
