"""Tables -> terminal, files and charts, and what pages share."""
