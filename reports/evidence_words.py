"""What the reports call each part of a score."""

PART = "from_"  # starts the name of a column that is a part of the score
EVIDENCE_WORDS = {
    "excess": "More mutations than by chance",
    "truncation": "More truncations than by chance",
    "consequence": "This kind of mutation",
    "recurrence": "Same place in other patients",
    "prior": "Driver in other cohorts",
    "variant": "This very change",
    "hub": "Central in the protein network",
    "neighbours": "Near drivers in the network",
    "constraint": "Rarely lost in healthy people",
    "expression": "Expression",
    "known": "Like known drivers",
    "focality": "Narrow copy-number change",
    "mutations": "Mutated in other tumours",
    "second_hit": "Second hit",
    "frame": "Reading frame",
}


def is_part(column: str) -> bool:
    return column.startswith(PART)
