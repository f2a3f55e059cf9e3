"""Prints what SciPy and statsmodels make of tables.json."""
import json
from pathlib import Path

import numpy
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

PEERS = {
    "wilson": lambda shares: proportion_confint(sum(shares), len(shares), method="wilson"),
    "mcnemar": lambda t: mcnemar([[0, t[0]], [t[1], 0]], exact=True).pvalue,
    "signFlip": lambda d: stats.permutation_test([d], numpy.sum, permutation_type="samples", n_resamples=numpy.inf).pvalue,
    "fisher": lambda t: stats.fisher_exact([[t[0], t[1] - t[0]], [t[2], t[3] - t[2]]]).pvalue,
    "welch": lambda t: stats.ttest_ind(*t, equal_var=False).pvalue,
    "student": lambda t: 2 * stats.t.sf(*t),
    "holm": lambda p: multipletests(p, method="holm")[1],
    "normal": stats.norm.ppf,
}

tables = json.loads(Path(__file__).with_name("tables.json").read_text())
print(json.dumps({name: [numpy.array(PEERS[name](row)).tolist() for row in rows] for name, rows in tables.items()}))
