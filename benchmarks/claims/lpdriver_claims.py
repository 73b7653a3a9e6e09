"""Each claim of the LPDriver paper beside its measurement."""

import numpy as np
import pandas as pd

from claims import lpdriver_runs as runs
from claims.page import Claim, figures, held, paragraph, section, table
from drivergraph.analytics.evaluation.lists import cohort_list
from drivergraph.analytics.ranks import rank_genes
from drivergraph.analytics.stats.enrichment import enrichment
from drivergraph.analytics.stats.overlap import overlap
from drivergraph.analytics.stats.rare import rare_drivers

STUDIED = ["BRCA", "COAD", "HNSC", "KICH", "KIRC", "KIRP", "LIHC", "LUAD", "LUSC", "PRAD", "THCA", "UCEC"]
BEST_ALPHA = {"BRCA": 0.4, "KICH": 0.6, "LUAD": 0.5}
COHORTS = list(BEST_ALPHA)
SMALL_COHORTS = ["BRCA", "KICH"]
RIVALS = ["PNC", "WMDS.netP", "DawnRank", "ActiveDriver", "DriverML"]
RIVALS_NOT_PLOTTED = ["SCS", "DriverNet", "OncoDriverFM", "MutSigCV"]
NETWORKS = ["CPDB", "HumanNet", "STRING", "PNC's"]
METHODS = ["lpdriver", "pnc", "wmds"]


def lpdriver_section(data):
    tumours = {cohort: data.profiles(cohort).expression.values.shape[1] for cohort in COHORTS}
    introduction = f"""
        Three of the paper's twelve cohorts have expression here; their tumours number {figures(tumours, ",")}.
        As in the paper, expression is not transformed, the network is ConsensusPathDB (CPDB), and the truth
        is CGC v84 with NCG 6 ({len(data.truth(*runs.TRUTH).genes)} genes once names are resolved). The paper
        does not say how long a patient's list is, so the cohort list uses our default, `top_k=2000`, which
        was picked on KICH. F mostly follows a list's size, so each F stands beside a baseline of that size.
        """
    parts = (_comparison, _unique_hits, _alpha, _networks, _ablation, _reference_size, _rare, _novel)
    return section("LPDriver", introduction, [part(data) for part in parts])


def _comparison(data):
    published = pd.concat(runs.judged_lists(data, name, data.published_lists(name)) for name in STUDIED)
    ours = [
        runs.judged_lists(data, name, {"lpdriver": runs.lpdriver_ranking(data, name)}) for name in COHORTS
    ]
    three = pd.concat([*ours, published[published["cohort"].isin(COHORTS)]])
    three, twelve = (each.groupby("run")[["size", "f", "f_degree"]].mean() for each in (three, published))
    rival = three.loc[RIVALS + RIVALS_NOT_PLOTTED, "f"].nlargest(1)
    own = three.loc["lpdriver"]
    claim = Claim(
        "Its mean F is the best of eleven methods",
        f"{own['f']:.3f} with {own['size']:,.0f} genes; best rival: {figures(rival)}",
        f"degree {own['f_degree']:.3f}",
        held(own["f"] > rival),
    )
    rows = [
        {
            "List": name,
            "Genes": round(row["size"]),
            "F": row["f"],
            "Degree's F": row["f_degree"],
            "Genes, all cohorts": round(twelve.loc[name, "size"]) if name in twelve.index else "",
            "F, all cohorts": twelve["f"].get(name, float("nan")),
        }
        for name, row in three.sort_values("f", ascending=False).iterrows()
    ]
    text = """Means over the three cohorts (SCS lacks BRCA) and, for the lists published with WMDS.net,
        over all of the paper's twelve that each has.
        The paper leaves out WMDS.net, DrGap, MSEA and iPAC, and its tenth rival, SSN,
        has no published list."""
    return [claim], ["### Cohort lists", paragraph(text), table(rows)]


def _unique_hits(data):
    rankings = {"lpdriver": runs.lpdriver_ranking(data, "BRCA"), **data.published_lists("BRCA")}
    lists = {name: cohort_list(rankings[name].genes)["gene"] for name in ["lpdriver", *RIVALS]}
    truth = data.truth(*runs.TRUTH).genes

    def unique(genes):
        hits = {name: truth.intersection(each) for name, each in {**lists, "lpdriver": genes}.items()}
        shared = overlap(hits)
        return shared.loc[~shared[RIVALS].any(axis="columns"), "count"].sum()

    ours, hubs = unique(lists["lpdriver"]), unique(_hubs(data, len(lists["lpdriver"])))
    claim = "In BRCA it finds known drivers that five other methods miss"
    return [Claim(claim, f"{ours} genes", f"degree {hubs}", held(ours > 0))], []


def _hubs(data, count):
    return rank_genes(data.network("CPDB").degree.rename("score").reset_index())["gene"].head(count)


def _with_size(rows, measure="f"):
    return rows[measure].map("{:.3f}".format) + rows["size"].map(" ({:,.0f})".format)


def _by_cohort(swept, key):
    cells = swept.assign(cell=_with_size(swept)).pivot(index=key, columns="cohort", values="cell")
    means = swept.groupby(key)[["f", "f_baseline"]].mean().set_axis(["Mean F", "Best baseline"], axis=1)
    return table(cells.join(means).rename(index="{:g}".format).reset_index())


def _alpha(data):
    swept = pd.concat([runs.by_alpha(data, cohort) for cohort in COHORTS], ignore_index=True)
    best = swept.loc[swept.groupby("cohort")["f"].idxmax()].set_index("cohort")
    spread = swept.groupby("cohort")["f"].agg(np.ptp)
    claim = Claim(
        f"The best alpha is {figures(BEST_ALPHA, 'g')}",
        ", ".join(
            f"{cohort} {alpha:g}" if spread[cohort] else f"{cohort} all the same"
            for cohort, alpha in best["alpha"].items()
        )
        + f"; alpha moves F by at most {spread.max():.3f}",
        f"the best baseline is ahead at {(swept['f_baseline'] > swept['f']).sum()} of {len(swept)} points",
        held(best["alpha"].isin([0.4, 0.5, 0.6])),
    )
    text = "F, and the list's size. Any best alpha from 0.4 to 0.6 counts as agreeing with the paper."
    return [claim], ["### Alpha", text, _by_cohort(swept, "alpha")]


def _sized_rows(means, names):
    return [
        {
            **dict(zip(names, key, strict=True)),
            "Genes": round(row["size"]),
            "F": row["f"],
            "Best baseline": row["f_baseline"],
            f"F of the top {runs.EQUAL_SIZE}": row["equal_f"],
            "Its best baseline": row["equal_baseline"],
        }
        for key, row in means.iterrows()
    ]


def _networks(data):
    measured = pd.DataFrame(
        runs.on_network(data, cohort, network, method)
        for cohort in SMALL_COHORTS
        for network in NETWORKS
        for method in METHODS
    )
    means = measured.groupby(["network", "method"], sort=False).mean(numeric_only=True)
    f, equal = means["f"].unstack(), means["equal_f"].unstack()
    leads, spread = f.idxmax(axis="columns") == "lpdriver", f.max() - f.min()
    behind = (means["f_baseline"] > means["f"]).xs("lpdriver", level="method")
    claims = [
        Claim(
            "It leads PNC and WMDS.netP on four networks",
            f"on {leads.sum()}; at equal size on {(equal.idxmax(axis='columns') == 'lpdriver').sum()}",
            f"the best baseline is ahead on {behind.sum()}",
            held(leads),
        ),
        Claim(
            "It and PNC vary more between networks than WMDS.netP",
            f"range of F: {figures(spread)}",
            "",
            held(spread[["lpdriver", "pnc"]] > spread["wmds"]),
        ),
    ]
    sizes = (
        f"{name} {len(data.network(name).genes):,} and {len(data.network(name).edges):,}" for name in NETWORKS
    )
    text = f"""Means over {" and ".join(SMALL_COHORTS)}, with our own `pnc` and `wmds`, whose lists also
        hold the genes found in over 80% of patients. Genes and edges:
        {"; ".join(sizes)}. HumanNet is the best tenth of version 1, and STRING is PRODIGY's copy of 10.5."""
    return claims, ["### Networks", paragraph(text), table(_sized_rows(means, ["Network", "Method"]))]


def _ablation(data):
    measured = pd.concat(runs.ablation(data, cohort) for cohort in COHORTS)
    means = measured.groupby(["selector", "propagate"], sort=False).mean(numeric_only=True)
    f, equal = means["f"].unstack(), means["equal_f"].unstack()
    best, gain, equal_gain = f.idxmax(), f[True] - f[False], equal[True] - equal[False]
    claims = [
        Claim(
            "Matching is the best selector, without and with propagation",
            f"{best[False]} and {best[True]}; at equal size {equal[False].idxmax()} and {equal[True].idxmax()}",
            f"the best baseline is ahead in {(means['f_baseline'] > means['f']).sum()} of {len(means)} settings",
            held(best == "matching"),
        ),
        Claim(
            "Propagation helps all four selectors a great deal (taken as 0.02 in F)",
            f"F changes by {gain.min():+.3f} to {gain.max():+.3f}",
            f"at equal size, by {equal_gain.min():+.3f} to {equal_gain.max():+.3f}",
            held(gain > 0.02) + ("" if (equal_gain > 0.02).any() else ", but only through longer lists"),
        ),
    ]
    rows = _sized_rows(means, ["Selector", "Propagation"])
    return claims, ["### Selectors and propagation", "Means over the three cohorts.", table(rows)]


def _reference_size(data):
    swept = pd.concat([runs.by_reference_size(data, cohort) for cohort in COHORTS], ignore_index=True)
    f, baseline = (swept.groupby("reference_fraction")[name].mean() for name in ("f", "f_baseline"))
    claim = Claim(
        "Mean F barely changes (taken as under 0.02) with as few as 10% of the tumours as reference",
        ", ".join(f"{value:.3f} with {fraction:.0%}" for fraction, value in f.items()),
        f"{baseline.min():.3f} to {baseline.max():.3f}",
        held(f.max() - f.min() < 0.02),
    )
    return [claim], ["### Reference size", "F, and the list's size.", _by_cohort(swept, "reference_fraction")]


def _rare(data):
    profiles, named = data.profiles("BRCA"), pd.Index(["GSK3B", "SP1", "XRCC6"])
    found = rare_drivers(runs.lpdriver_ranking(data, "BRCA").calls, profiles)["gene"]
    possible = data.network("CPDB").genes.isin(profiles.frequency.index[profiles.frequency <= 0.05]).sum()
    claim = Claim(
        "GSK3B, SP1 and XRCC6 are rare drivers in BRCA",
        f"found: {', '.join(named[named.isin(found)]) or 'none'}",
        f"it finds {len(found):,} of the network's {possible:,} rarely mutated genes",
        held(named.isin(found)),
    )
    return [claim], []


def _novel(data):
    truth = data.truth(*runs.TRUTH).genes
    ours = set(runs.lpdriver_ranking(data, "BRCA").genes["gene"].head(100)) - truth
    hubs, background = set(_hubs(data, 100)) - truth, set(data.network("CPDB").genes) - truth

    def fdr(genes):
        found = enrichment(genes, data.pathways("KEGG"), background)
        return min([1.0, *found.loc[found["pathway"].str.startswith("Viral carcinogenesis"), "fdr"]])

    claims = [
        Claim(
            "42 of BRCA's top 100 are in neither list of drivers (taken as 32 to 52)",
            str(len(ours)),
            f"degree {len(hubs)}",
            held(abs(len(ours) - 42) <= 10),
        ),
        Claim(
            "Those are rich in KEGG's viral carcinogenesis (FDR 6.3e-09)",
            f"FDR {fdr(ours):.2g}",
            f"degree {fdr(hubs):.2g}",
            held(fdr(ours) < 0.05),
        ),
        Claim(
            "They are also rich in GO's viral process, and most are in the Genetic Association Database",
            "our copy of GO lacks that term, and the database was not at hand",
            "",
            "not tested",
        ),
    ]
    return claims, []
