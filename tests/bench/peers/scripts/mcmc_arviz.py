"""ArviZ's summary table. The answer is the first variable's bulk ESS."""

import arviz
import numpy as np

import task  # isort: skip

summary = arviz.summary(arviz.convert_to_dataset({"x": np.load(task.path)}), round_to="none")
summary.to_csv("summary.csv")
task.report(float(summary["ess_bulk"].iloc[0]))
