"""The `view` command: a scene and its findings in the browser, by viser."""
