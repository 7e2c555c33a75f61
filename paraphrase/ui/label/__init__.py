"""The Label page. The card runs in the browser, so the next pair never waits for the server."""
