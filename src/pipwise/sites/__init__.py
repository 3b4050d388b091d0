"""The static site that `pipwise site` writes.

The files here build it. `static` is its page, and `jobs` is what that page asks of the engine, inside the browser.
"""
