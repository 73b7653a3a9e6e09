import pandas as pd
import pytest

from drivergraph.analytics.evaluation.truth import choose_truth
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.reference import GeneSet

TYPED = GeneSet(
    pd.DataFrame(
        [("A", "AML", "TSG"), ("B", "CML, AML", "oncogene"), ("C", "LAML", "TSG"), ("D", None, "TSG")],
        columns=["gene", "cancer_type", "role"],
    )
)
PLAIN = GeneSet(pd.DataFrame({"gene": ["C", "E"]}))


@pytest.mark.parametrize(
    ("where", "genes"),
    [
        (["cancer_type=aml"], "AB"),
        (["cancer_type~aml"], "ABC"),
        (["cancer_type=CML", "cancer_type = LAML"], "BC"),
        (["cancer_type=AML", "role=TSG"], "A"),
    ],
)
def test_filters(where, genes):
    assert choose_truth({"typed": TYPED}, where).genes == set(genes)


def test_joins_name_the_sets_that_a_filter_reached():
    sets = {"typed": TYPED, "plain": PLAIN}
    union = choose_truth(sets, ["cancer_type=AML"])
    assert (union.name, union.genes) == ("typed (cancer_type=AML) or plain", set("ABCE"))
    assert choose_truth(sets, join="intersection").genes == {"C"}
    with pytest.raises(InputError, match="No gene is in"):
        choose_truth(sets, ["cancer_type=AML"], "intersection")


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("role", "COLUMN=VALUE"),
        ("rol=TSG", "Choose from: role"),
        ("role~.*", "commonest values of role: TSG"),
    ],
)
def test_a_wrong_filter_is_explained(condition, message):
    with pytest.raises(UsageError, match=message):
        choose_truth({"typed": TYPED}, [condition])
