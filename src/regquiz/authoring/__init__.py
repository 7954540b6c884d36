"""From a question's two files to a frozen question: parts, datasets, plots, fairness rules and the draw itself."""
