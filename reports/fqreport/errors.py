"""The error for a results file or a selection that cannot be used."""


class ResultsError(Exception):
    """The command line prints it as one message and exits with 2."""
