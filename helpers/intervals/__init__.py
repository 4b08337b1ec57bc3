"""From replicates to a confidence interval: the formulas, and the choice among them."""
