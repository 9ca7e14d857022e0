"""A student's attempts: how a kernel records them, and how they are read from saved files."""
