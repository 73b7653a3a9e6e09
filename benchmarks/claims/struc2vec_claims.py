"""Each claim of the struc2vec paper beside its measurement."""

import pandas as pd

from claims import struc2vec_runs as runs
from claims.page import Claim, figures, held, paragraph, section, table
from drivergraph.analytics.evaluation.lists import cohort_list
from drivergraph.analytics.ranks import rank_genes
from drivergraph.analytics.stats.enrichment import enrichment
from drivergraph.analytics.stats.overlap import overlap

COHORTS = ["BRCA", "LUAD", "UCEC"]
NETWORKS = ["HINT+HI2012", "iRefIndex", "InBio Map"]
METRICS = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
AREAS = {"roc_auc": "ROC AUC", "average_precision": "Average precision"}
SHARES = {"CGC": 0.59, "IntOGen": 0.61, "NCG 7": 0.78}
# How far below a stated figure ours may lie and still agree with it.
SLACK = 0.03


def struc2vec_section(data):
    pool = [cohort for cohort in data.cohorts() if cohort != runs.SKEWED]
    introduction = f"""
        The paper's mutations and parts of its program were not released, so these runs follow its text with
        `profile=paper` and cannot match it exactly: a "no" says that this reconstruction does not
        reproduce the claim. The pool has the {len(data.pooled(pool).sequenced):,}
        patients of {len(pool)} cohorts, the network is HINT+HI2012 and the labels are the CGC of 2024. The
        threshold is 0.1, since the published 0.5 leaves nothing to train on. As in the paper, metrics come
        from balanced samples, where chance is 0.5. To save time, the five classifiers on the pool use three
        samples and one epoch of skip-gram without hierarchical softmax; the other runs use
        `trainer=svd` and, except for dimensions, one
        sample, so small differences are noise. The default `struc2vec` differs from the paper:
        see [its page](struc2vec.md). A figure within {SLACK} of the paper's counts as agreeing.
        """
    parts = (_threshold, _classifiers, _per_cancer, _graphs, _dimensions, _shares, _agreement)
    return section("Propagation and struc2vec", introduction, [part(data) for part in parts])


def _sampled(summaries):
    """A row per run, with the metrics within balanced samples."""
    return pd.DataFrame(
        {
            name: {label: summary[f"sampled_{metric}"] for metric, label in (AREAS | METRICS).items()}
            for name, summary in summaries.items()
        }
    ).T


def _of_classifiers(data, cohort):
    return _sampled({name: ranking.summary for name, ranking in runs.by_classifier(data, cohort).items()})


def _plain(summary):
    return (
        f"ROC AUC of degree {summary['degree_roc_auc']:.3f}, of frequency {summary['frequency_roc_auc']:.3f}"
    )


def _threshold(data):
    rows = pd.DataFrame(runs.by_threshold(data)).set_index("threshold")
    at = rows.loc[0.5]
    claim = Claim(
        "0.5 is the best similarity threshold",
        f"it keeps {at['genes']:,} genes, {at['known']} of them known drivers",
        f"0.1 keeps {rows.loc[0.1, 'genes']:,} and {rows.loc[0.1, 'known']}",
        "not tested" if at["known"] >= 20 else held(False),
    )
    shown = rows.rename(index="{:g}".format).reset_index()
    shown.columns = ["Threshold", "Edges", "Genes with an edge", "Known drivers among them"]
    return [claim], ["### Threshold", "Cross-validation needs 20 known drivers.", table(shown)]


def _classifiers(data):
    metrics, summary = (
        _of_classifiers(data, runs.POOL),
        runs.by_classifier(data, runs.POOL)["xgboost"].summary,
    )
    own, stated = (
        metrics.loc["xgboost"],
        pd.Series({"Recall": 0.746, "Average precision": 0.740, "F1": 0.679}),
    )
    claims = [
        Claim(
            "XGBoost reaches a ROC AUC of 0.749",
            f"{own['ROC AUC']:.3f}",
            _plain(summary),
            held(own["ROC AUC"] > 0.749 - SLACK),
        ),
        Claim(
            "XGBoost is the best of five classifiers",
            f"the best ROC AUC: {figures(metrics['ROC AUC'].nlargest(1))}",
            "",
            held(metrics["ROC AUC"].idxmax() == "xgboost"),
        ),
        Claim(
            figures(stated),
            figures(own[stated.index]),
            f"among all genes, average precision is {summary['average_precision']:.3f}; "
            f"frequency has {summary['frequency_average_precision']:.3f}",
            held(own[stated.index] > stated - SLACK),
        ),
    ]
    text = (
        f"On the pool's {summary['genes']:,} linked genes, of which {summary['positives']} are known drivers."
    )
    return claims, ["### Classifiers", text, table(metrics.reset_index(names="Classifier"))]


def _per_cancer(data):
    metrics = {cohort: _of_classifiers(data, cohort) for cohort in COHORTS}
    leads = pd.DataFrame({cohort: own[list(METRICS.values())].idxmax() for cohort, own in metrics.items()})
    wins = (leads == "xgboost").to_numpy()
    claim = Claim(
        "XGBoost mostly leads within each cancer",
        f"in {wins.sum()} of {wins.size} pairs of cohort and metric",
        "",
        held(wins.mean() > 0.5),
    )
    rows = [
        {
            "Cohort": cohort,
            **own["ROC AUC"],
            "Degree": runs.by_classifier(data, cohort)["xgboost"].summary["degree_roc_auc"],
            "Frequency": runs.by_classifier(data, cohort)["xgboost"].summary["frequency_roc_auc"],
        }
        for cohort, own in metrics.items()
    ]
    return [claim], ["ROC AUC within single cancers:", table(rows)]


def _graphs(data):
    summaries = {(name, graph): own for name in NETWORKS for graph, own in runs.by_graph(data, name).items()}
    metrics = _sampled(summaries)
    four = metrics[list(METRICS.values())]
    linked, union, bare = (four.xs(graph, level=1) for graph in ("similarity", "union", "network"))
    better, auc = (linked > bare).to_numpy(), metrics["ROC AUC"].xs("similarity", level=1)
    claims = [
        Claim(
            "Mutations improve four metrics on three networks",
            f"{better.sum()} of {better.size} improve; on the same genes, {(union > bare).to_numpy().sum()}",
            "the network alone",
            held(better if better.mean() >= 0.5 else False),
        ),
        Claim(
            "HINT+HI2012 is the best network",
            f"ROC AUC: {figures(auc)}",
            "",
            held(auc.idxmax() == NETWORKS[0]),
        ),
    ]
    metrics.insert(0, "Genes", [own["genes"] for own in summaries.values()])
    metrics["Degree's ROC AUC"] = [own["degree_roc_auc"] for own in summaries.values()]
    text = """`similarity` is the paper's graph and `network` uses no mutations. They hold different genes, so
        `union`, which adds the similarity links to the network, is the like-for-like comparison."""
    shown = table(metrics.reset_index(names=["Network", "Graph"]))
    return claims, ["### With and without mutations", paragraph(text), shown]


def _dimensions(data):
    auc = _sampled(runs.by_dimensions(data))["ROC AUC"]
    ours = "ROC AUC " + ", ".join(f"{value:.3f}" for value in auc)
    verdict = held(auc.idxmax() == 128) + (", but within noise" if auc.max() - auc.min() < SLACK else "")
    return [Claim("Of 32, 64 and 128 dimensions, 128 is best", ours, "", verdict)], []


def _shares(data):
    lists = {}
    for cohort in COHORTS:
        frequent = rank_genes(data.profiles(cohort).frequency.rename("score").reset_index())
        lists["struc2vec", cohort] = cohort_list(runs.by_classifier(data, cohort)["xgboost"].genes)
        lists["frequency", cohort] = cohort_list(frequent)
        for rival in ("MutSigCV", "OncoDriverFM"):
            lists[rival, cohort] = cohort_list(data.published_lists(cohort)[rival].genes)
    truths = {name: data.truth(name).genes for name in SHARES}
    shares = (
        pd.DataFrame(
            {
                key: {
                    "Genes": len(genes),
                    **{name: genes["gene"].isin(truth).mean() for name, truth in truths.items()},
                }
                for key, genes in lists.items()
            }
        )
        .T.groupby(level=0, sort=False)
        .mean()
    )
    own, rivals = (
        shares.loc["struc2vec", list(SHARES)],
        shares.loc[["MutSigCV", "OncoDriverFM"], list(SHARES)],
    )
    claims = [
        Claim(
            f"Shares of its predictions in {figures(SHARES, '.2f')}",
            figures(own, ".2f"),
            f"frequency: {figures(shares.loc['frequency', list(SHARES)], '.2f')}",
            held(own > pd.Series(SHARES) - SLACK),
        ),
        Claim(
            "Those shares lead MutSigCV and OncodriveFML",
            "see the last table; OncodriveFM stands in for its successor",
            f"the better of the two: {figures(rivals.max(), '.2f')}",
            held(own > rivals.max()),
        ),
        Claim(
            "It leads MoProEmbeddings and Two-stage-vote", "their lists were not at hand", "", "not tested"
        ),
    ]
    shown = shares.assign(Genes=shares["Genes"].round().astype(int)).reset_index(names="List")
    text = f"Means over {', '.join(COHORTS)}; struc2vec's list is its top 100 by out-of-fold score."
    return claims, ["### Known drivers among the predictions", text, table(shown)]


def _agreement(data):
    rankings = runs.by_classifier(data, runs.POOL)
    tops = {name: cohort_list(ranking.genes)["gene"] for name, ranking in rankings.items()}
    shared = overlap(tops)
    by_all = shared.loc[shared[list(tops)].all(axis="columns"), "count"].sum()
    named = pd.Index(["PLEC", "ACVR1B", "RASA1", "SMARCC2", "ZMYND8"])
    found = named[named.isin(pd.concat(tops.values()))]
    claims = [
        Claim(
            f"All five classifiers propose {', '.join(named)}",
            f"in any top 100: {', '.join(found) or 'none'}; the five top 100s share {by_all} genes",
            "",
            held([all(gene in set(top) for top in tops.values()) for gene in named]),
        )
    ]
    for collection, stated in {"GO": 23, "KEGG": 20}.items():
        tables = [
            enrichment(top, data.pathways(collection), rankings[name].genes["gene"])
            for name, top in tops.items()
        ]
        raw = set.intersection(*(set(own[own["p"] < 0.05].head(100)["pathway"]) for own in tables))
        strict = set.intersection(*(set(own.loc[own["fdr"] < 0.05, "pathway"]) for own in tables))
        claims.append(
            Claim(
                f"Their top 100s share {stated} {collection} terms at p < 0.05 (taken as at least half that)",
                f"{len(raw)} against the linked genes as background; {len(strict)} at FDR < 0.05",
                "",
                held(len(raw) >= stated / 2),
            )
        )
    return claims, []
