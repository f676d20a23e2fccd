"""The sections of a report. Each module turns the contests that concern it into a Section."""
