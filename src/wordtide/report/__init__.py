"""The report, over Study: one HTML file with no script and no outside address, to read, mail or print."""

from wordtide.report.writing import write_report

__all__ = ["write_report"]
