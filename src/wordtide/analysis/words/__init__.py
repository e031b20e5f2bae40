"""Questions put to the text itself: counts, sentences and spellings."""
