"""Diagnostics: each module measures one thing and returns a table; `findings` words them."""
