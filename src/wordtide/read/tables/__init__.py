"""Tables as people save them, read into columns of text."""

from wordtide.read.tables.reading import is_table, read_parts, read_table
from wordtide.read.tables.word_lists import read_list, read_pairs

__all__ = ["is_table", "read_list", "read_pairs", "read_parts", "read_table"]
