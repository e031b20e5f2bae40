"""Questions put to each period's own vectors: neighbours, maps, stability and alignment."""
