"""What the page of a site asks of the engine. All of it runs in the browser, but for the stored answers."""
