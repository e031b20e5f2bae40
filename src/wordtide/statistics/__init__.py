"""Arrays in, arrays out: the tests, sizes, drift and change points. Nothing here knows a study."""
