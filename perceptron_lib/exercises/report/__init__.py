"""The class report: what a class got wrong, from the work files and notebooks that it handed in."""
