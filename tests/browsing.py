"""Asking the explorer as a browser without scripts does."""

import polars as pl
import urllib3
from lxml import html


def get(address, headers=None, **fields):
    pairs = [
        (name, one)
        for name, value in fields.items()
        for one in (value if isinstance(value, list) else [value])
    ]
    while (
        response := urllib3.request("GET", address, fields=pairs, headers=headers, timeout=120)
    ).status == 202:
        pass
    return response


def page(address, **fields):
    return html.fromstring(get(address, **fields).data.decode())


def table(site, name, **fields):
    return pl.read_csv(get(f"{site}/download/{name}.csv", **fields).data)


def said(element):
    return " ".join(element.text_content().split())
